"""How the window looks: the theme, the remembered layout, and presenting in a lecture hall."""
