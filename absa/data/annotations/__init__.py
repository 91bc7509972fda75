"""The exports of annotation tools: texts with labels, tagged spans and links between spans."""
