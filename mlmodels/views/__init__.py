"""The parts of `cnn_lstm`: from one fruit's photos and X-rays to its answer and heat maps."""
