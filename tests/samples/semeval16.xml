<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Reviews>
  <Review rid="2">
    <sentences>
      <sentence id="2:10">
        <text>Cannot fault the broth :)</text>
        <Opinions><Opinion target="broth" category="FOOD#QUALITY" polarity="positive" from="17" to="22"/></Opinions>
      </sentence>
      <sentence id="2:9" OutOfScope="TRUE"><text>We came by tram.</text></sentence>
      <sentence id="2:2">
        <text>Silky noodles &amp; crisp dumplings, but the owner wasn&apos;t welcomming.</text>
        <Opinions>
          <Opinion target="noodles" category="FOOD#QUALITY" polarity="positive" from="6" to="13"/>
          <Opinion target="dumplings" category="FOOD#QUALITY" polarity="positive" from="22" to="31"/>
          <Opinion target="owner" category="SERVICE#GENERAL" polarity="negative" from="41" to="46"/>
        </Opinions>
      </sentence>
    </sentences>
  </Review>
  <Review rid="10">
    <sentences>
      <sentence id="10:0">
        <text>Lunch is&#160;$14.</text>
        <Opinions><Opinion target="NULL" category="FOOD#PRICES" polarity="neutral" from="0" to="0"/></Opinions>
      </sentence>
    </sentences>
  </Review>
</Reviews>
