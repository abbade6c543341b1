"""A model outside Brixel: its ONNX graph, and the numpy that goes around it."""
