// With NV_MATRICES, the KHR functions stand for those of GL_NV_cooperative_matrix. The pipeline names its types.
#ifdef NV_MATRICES
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#define coopMatLoad(m, array, element, stride, order) coopMatLoadNV(m, array, element, stride, (order) != 0)
#define coopMatStore(m, array, element, stride, order) coopMatStoreNV(m, array, element, stride, (order) != 0)
#define coopMatMulAdd coopMatMulAddNV
#endif
