<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="9">
    <text>The rye bread is dense yet moreish.</text>
    <aspectTerms><aspectTerm term="rye bread" polarity="conflict" from="4" to="13"/></aspectTerms>
    <aspectCategories><aspectCategory category="food" polarity="positive"/></aspectCategories>
  </sentence>
  <sentence id="10">
    <text>Wobbly stools.</text>
    <aspectTerms><aspectTerm term="stools" polarity="negative" from="0" to="6"/></aspectTerms>
  </sentence>
</sentences>
