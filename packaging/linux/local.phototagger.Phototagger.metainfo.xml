<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.phototagger.Phototagger</id>
  <name>phototagger</name>
  <summary>Review suggested keywords for your photos</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Drop a folder of photos on the window, and phototagger suggests keywords for each. It runs on
      your own computer, and no photo leaves it.
    </p>
    <p>
      Accept, reject or edit the suggestions, then export them to XMP sidecars for your photo
      program.
    </p>
  </description>
  <launchable type="desktop-id">phototagger.desktop</launchable>
  <provides>
    <binary>phototagger</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
