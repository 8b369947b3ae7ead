import numpy as np

from phototagger.features.siglip.quantise import BLOCK, quantise_columns, rotate


def test_no_pair_of_weights_can_saturate_avx2():
    matrix = np.random.default_rng(0).normal(size=(256, 500)).astype(np.float32)
    matrix[:, :4] = 0
    matrix[:2, :3] = [[1, -1, 1], [1, -1, -1]]
    integers, scales = quantise_columns(matrix)
    pairs = 255 * integers.astype(int).reshape(-1, 2, 500)
    assert np.maximum(pairs, 0).sum(axis=1).max() <= np.iinfo(np.int16).max
    assert np.minimum(pairs, 0).sum(axis=1).min() >= np.iinfo(np.int16).min
    assert integers[:2, :4].tolist() == [[64, -64, 127, 0], [64, -64, -127, 0]]
    assert (np.abs(integers * scales - matrix) <= 0.501 * scales).all()


def test_a_rotation_spreads_a_large_channel_and_undoes_itself():
    spike = np.zeros((1, 2 * BLOCK), np.float32)
    spike[0, 5] = BLOCK**0.5
    np.testing.assert_allclose(np.abs(rotate(spike)[0]), [1] * BLOCK + [0] * BLOCK, atol=1e-6)
    np.testing.assert_allclose(rotate(rotate(spike)), spike, atol=1e-6)
