"""What the page's rooms show, and the settings that they can change."""
