"""The embedder and the reader: the only code that knows ONNX."""
