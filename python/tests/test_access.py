import numpy as np

import mirrored


def test_a_write_is_seen_after_its_block(context):
    a = mirrored.zeros((2, 2))
    with a.write() as values:
        values[...] = [[1, 2], [3, 4]]
    assert np.asarray(a).tolist() == [[1, 2], [3, 4]]
