"""Each function gives an image as rows of RGB or RGBA, from 0 to 1."""

import numpy as np


def moss() -> np.ndarray:
    """It repeats without a seam, since it is a sum of whole waves."""
    side = 512
    frequency = np.hypot(np.fft.fftfreq(side), np.fft.fftfreq(side)[:, None]) * side
    spectra = np.fft.fft2(np.random.default_rng(3).normal(size=(2, side, side)))
    patches, grain = np.fft.ifft2(spectra / (2 + frequency) ** np.array([[[2.0]], [[1.0]]])).real
    steps = np.clip(np.round(patches / patches.std() * 1.1) / 5 + 0.5, 0, 1)[..., None]
    color = np.array([0.17, 0.32, 0.3]) * (1 - steps) + np.array([0.27, 0.46, 0.33]) * steps
    return np.array(color * (1 + 0.03 * np.round(grain / grain.std()))[..., None])
