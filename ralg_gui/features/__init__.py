"""One folder for each feature. No feature imports another; `ralg_gui.app.window` lists them."""
