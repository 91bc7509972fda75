site_name: absa-rationales
site_dir: out/site
# So that the site opens from its files, with no server.
use_directory_urls: false
strict: true
hooks: [docs/build.py]
validation:
  omitted_files: info
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: readthedocs
  # It would come from another site.
  highlightjs: false
  navigation_depth: 3
extra_css: [docs/images/site.css]
markdown_extensions:
  - tables
  - toc: {permalink: true, toc_depth: 2}
nav:
  - Home: README.md
  - Installing: docs/installing.md
  - Tutorials:
      - docs/tutorials/audit.md
      - docs/tutorials/evaluate.md
      - docs/tutorials/study.md
  - Guides:
      - docs/opinions.md
      - docs/choosing.md
      - docs/explaining.md
      - docs/auditing.md
      - docs/repairing.md
      - docs/models.md
      - docs/data.md
      - docs/studies.md
      - docs/sweeps.md
      - docs/scaling.md
  - Reference:
      - docs/api.md
      - docs/methods.md
      - docs/rationales.md
      - docs/asw.md
      - docs/settings.md
      - docs/glossary.md
  - Findings:
      - docs/results.md
      - docs/performance.md
  - Project:
      - CONTRIBUTING.md
      - docs/architecture.md
      - CHANGELOG.md
