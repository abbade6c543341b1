"""The parts of a method on crops: pixel features, the transformer, its training and Score-CAM."""
