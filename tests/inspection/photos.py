"""Tiny simulated photos and X-rays, as the bytes of their files."""

import io

from PIL import Image

from datasets.simulator.citrus import simulate_citrus


def picture(seed, modality="rgb", kind="PNG", **options):
    view = simulate_citrus(seed, side=64, angles=[0]).views[modality == "xray"]
    buffer = io.BytesIO()
    Image.fromarray(view.image[4:-4]).save(buffer, kind, **options)
    return buffer.getvalue()
