"""Photos and X-rays: one upright image as a scan."""
