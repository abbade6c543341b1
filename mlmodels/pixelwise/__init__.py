"""What the methods that learn from regions share: pixels in, class maps and verdicts out."""
