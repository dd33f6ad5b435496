/* The dialect and all that follows it are in one namespace, which the backend closes, so that they
 * hide CUDA's own names. */
namespace mirrored {
