// INSTANCE numbers the subgroups, or the workgroups, that share a matrix, over the whole dispatch.
#if SCOPE == 2 || SUBGROUPS == 1
#define INSTANCE gl_WorkGroupID.x
#else
#define INSTANCE (gl_WorkGroupID.x * SUBGROUPS + gl_SubgroupID)
#endif
