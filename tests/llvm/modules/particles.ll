; Moves particles, as Clang writes it at -O3: a constant buffer's members are globals, and addresses are byte offsets.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%struct.Particle = type <{ <4 x float>, <4 x float> }>
%__cblayout_Frame = type <{ float, target("spirv.Padding", 12), <4 x float>, i32 }>

@Frame.cb = local_unnamed_addr global target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) poison
@step = external hidden local_unnamed_addr addrspace(12) global float, align 4
@gravity = external hidden local_unnamed_addr addrspace(12) global <4 x float>, align 16
@count = external hidden local_unnamed_addr addrspace(12) global i32, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@particles.str = private unnamed_addr constant [10 x i8] c"particles\00", align 1

define void @main() local_unnamed_addr #0 {
entry:
  %token = tail call token @llvm.experimental.convergence.entry()
  %frame = tail call target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr nonnull @Frame.str)
  store target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) %frame, ptr @Frame.cb, align 8
  %particles = tail call target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr nonnull @particles.str)
  %id = tail call i32 @llvm.spv.thread.id.i32(i32 0)
  %limit = load i32, ptr addrspace(12) @count, align 4
  %inside = icmp ult i32 %id, %limit
  br i1 %inside, label %move, label %done

move:
  %position.at = tail call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %struct.Particle], 12, 1) %particles, i32 %id)
  %velocity.at = getelementptr inbounds nuw i8, ptr addrspace(11) %position.at, i64 16
  %time = load float, ptr addrspace(12) @step, align 4
  %lane = insertelement <4 x float> poison, float %time, i64 0
  %times = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %pull = load <4 x float>, ptr addrspace(12) @gravity, align 16
  %old = load <4 x float>, ptr addrspace(11) %velocity.at, align 1
  %gain = fmul reassoc nnan ninf nsz arcp afn <4 x float> %pull, %times
  %velocity = fadd reassoc nnan ninf nsz arcp afn <4 x float> %old, %gain
  store <4 x float> %velocity, ptr addrspace(11) %velocity.at, align 1
  %start = load <4 x float>, ptr addrspace(11) %position.at, align 1
  %way = fmul reassoc nnan ninf nsz arcp afn <4 x float> %velocity, %times
  %end = fadd reassoc nnan ninf nsz arcp afn <4 x float> %start, %way
  store <4 x float> %end, ptr addrspace(11) %position.at, align 1
  br label %done

done:
  ret void
}

attributes #0 = { convergent mustprogress nofree noinline norecurse nosync nounwind willreturn "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}
!0 = !{ptr @Frame.cb, ptr addrspace(12) @step, ptr addrspace(12) @gravity, ptr addrspace(12) @count}
