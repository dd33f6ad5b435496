#include "mesh.h"

#include "console.h"
#include "geometry.h"
#include "gmsh.h"
#include "refine.h"
#include "tidy.h"
#include "topology.h"

#include <stdlib.h>

static bool refuse_curved_surface(const Mesh *mesh, DM plex) {
  bool closed;
  if (!topology_is_closed(plex, &closed)) return false;
  if (closed)
    return FAIL("%s: the mesh has no boundary: its triangles form a closed surface (for the solid "
                "inside, mesh with gmsh -3 and give the volume a physical group if any has one)",
                mesh->name);
  return FAIL("%s: unsupported mesh: its triangles do not lie in one plane", mesh->name);
}

static bool check_and_refine(Mesh *mesh, int refinements, DM *plex) {
  Frame frame;
  if (!geometry_find_frame(mesh, &frame)) return false;
  if (!frame.holds_mesh) return topology_create(mesh, plex) && refuse_curved_surface(mesh, *plex);

  if (!geometry_normalise(mesh, &frame) || !topology_create(mesh, plex) ||
      !topology_check_overlaps(mesh, *plex))
    return false;
  if (refinements == 0) return topology_mark_interior(mesh, *plex);
  return refine_mesh(mesh, refinements, plex) && geometry_normalise(mesh, &frame);
}

bool mesh_load(const char *path, int refinements, Mesh *mesh) {
  *mesh = (Mesh){.name = path ? path : "built-in gear"};
  show_progress("reading the mesh");
  DM plex = NULL;
  bool loaded =
      gmsh_read(path, mesh) && tidy_mesh(mesh) && check_and_refine(mesh, refinements, &plex);
  DMDestroy(&plex);
  return loaded;
}

void mesh_free(Mesh *mesh) {
  free(mesh->cells);
  free(mesh->points);
  free(mesh->unit);
  free(mesh->interior);
}
