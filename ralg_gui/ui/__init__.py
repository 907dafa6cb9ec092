"""What the features share on screen: the window's frame, widgets, the theme, the canvas and its pictures."""
