"""Small meshes for the tests, as lists of points and of cells that count points from 0."""

import itertools
import random

GMSH_TYPES = {"point": 15, "line": 1, "triangle": 2, "quad": 3, "tet": 4, "hex": 5, "prism": 6}


def box(dimension, n, jitter=0.2):
    """The unit square or cube in n^dimension boxes, each cut into simplices of both orientations.

    Inner points move by up to `jitter` boxes, so that no symmetry can hide an error.
    """
    generator = random.Random(dimension * 1000 + n)
    grid = list(itertools.product(range(n + 1), repeat=dimension))
    number = {index: node for node, index in enumerate(grid)}
    points = []
    for index in grid:
        shift = jitter if all(0 < i < n for i in index) else 0
        point = [(i + generator.uniform(-shift, shift)) / n for i in index]
        points.append(tuple(point + [0.0] * (3 - dimension)))
    cells = []
    for corner in itertools.product(range(n), repeat=dimension):
        for axes in itertools.permutations(range(dimension)):
            at = list(corner)
            cell = [number[corner]]
            for axis in axes:
                at[axis] += 1
                cell.append(number[tuple(at)])
            cells.append(tuple(cell))
    return points, cells


def moved(mesh, move):
    points, cells = mesh
    return [move(*point) for point in points], cells


def shuffled(mesh):
    """The same mesh with its points, its cells and each cell's corners in a random order."""
    points, cells = mesh
    generator = random.Random(1)
    order = generator.sample(range(len(points)), len(points))
    place = {old: new for new, old in enumerate(order)}
    cells = [tuple(generator.sample([place[node] for node in cell], len(cell))) for cell in cells]
    return [points[old] for old in order], generator.sample(cells, len(cells))


def gmsh_text(points, cells, **others):
    """Gmsh 2.2 text of simplices, and of other elements by type, such as line=[(0, 1)]."""
    elements = [(kind, nodes) for kind, group in others.items() for nodes in group]
    elements += [("triangle" if len(cell) == 3 else "tet", cell) for cell in cells]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(points))]
    lines += [f"{node} {x!r} {y!r} {z!r}" for node, (x, y, z) in enumerate(points, 1)]
    lines += ["$EndNodes", "$Elements", str(len(elements))]
    for tag, (kind, nodes) in enumerate(elements, 1):
        lines.append(f"{tag} {GMSH_TYPES[kind]} 2 0 1 " + " ".join(str(n + 1) for n in nodes))
    return "\n".join([*lines, "$EndElements", ""])
