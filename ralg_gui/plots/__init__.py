"""One file per picture, and the canvas that draws them. The only user of pyqtgraph."""
