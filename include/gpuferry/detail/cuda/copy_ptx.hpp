#pragma once

#include <gpuferry/version.hpp>

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: c56e1de420196f3d1d0cc31a254524fc

namespace GPUFERRY_NAMESPACE::detail::kernel {

inline constexpr const char* copy_ptx = R"ptx(
.version 4.0
.target sm_50
.address_size 64
.visible .entry gpuferry_copy_table(
.param .align 8 .b8 gpuferry_copy_table_param_0[16]
)
{
.reg .pred %p<40>;
.reg .b16 %rs<11>;
.reg .b32 %r<55>;
.reg .b64 %rd<225>;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd120, %r22, 256;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd121, %r23;
add.s64 %rd2, %rd120, %rd121;
ld.param.v2.u32 {%r24, %r1}, [gpuferry_copy_table_param_0+8];
shr.u64 %rd3, %rd2, %r1;
cvt.u64.u32 %rd122, %r24;
setp.ge.u64 %p1, %rd3, %rd122;
@%p1 bra LBB0_67;
mov.b64 %rd119, gpuferry_copy_table_param_0;
mov.u64 %rd1, %rd119;
ld.param.u64 %rd126, [%rd1];
shl.b64 %rd127, %rd3, 4;
add.s64 %rd125, %rd126, %rd127;
ld.global.cs.v2.u64 {%rd123, %rd124}, [%rd125];
cvt.u32.u64 %r25, %rd2;
mov.u32 %r26, 1;
shl.b32 %r2, %r26, %r1;
add.s32 %r27, %r2, -1;
and.b32 %r3, %r27, %r25;
and.b64 %rd5, %rd123, 144115188075855871;
and.b64 %rd6, %rd124, 144115188075855871;
shr.u64 %rd128, %rd123, 57;
shr.u64 %rd129, %rd124, 50;
and.b64 %rd130, %rd129, 16256;
or.b64 %rd131, %rd130, %rd128;
cvt.u32.u64 %r4, %rd131;
add.s32 %r28, %r4, 1;
or.b64 %rd132, %rd6, %rd5;
cvt.u64.u32 %rd7, %r28;
or.b64 %rd8, %rd132, %rd7;
and.b64 %rd133, %rd8, 15;
setp.ne.s64 %p2, %rd133, 0;
@%p2 bra LBB0_17;
bra.uni LBB0_2;
LBB0_17:
and.b64 %rd134, %rd8, 3;
setp.ne.s64 %p3, %rd134, 0;
@%p3 bra LBB0_33;
bra.uni LBB0_18;
LBB0_33:
setp.gt.u32 %p4, %r4, 14;
@%p4 bra LBB0_49;
setp.gt.u32 %p16, %r3, %r4;
@%p16 bra LBB0_67;
cvt.u64.u32 %rd68, %r2;
cvt.u64.u32 %rd223, %r3;
shl.b64 %rd70, %rd68, 1;
add.s64 %rd71, %rd70, %rd5;
add.s64 %rd72, %rd70, %rd6;
mul.lo.s64 %rd73, %rd68, 3;
add.s64 %rd74, %rd73, %rd5;
add.s64 %rd75, %rd73, %rd6;
add.s64 %rd76, %rd68, %rd6;
add.s64 %rd77, %rd68, %rd5;
bra.uni LBB0_36;
LBB0_48:
add.s64 %rd81, %rd79, %rd68;
add.s64 %rd84, %rd81, %rd68;
add.s64 %rd223, %rd84, %rd68;
setp.lt.u64 %p23, %rd223, %rd7;
@%p23 bra LBB0_36;
bra.uni LBB0_67;
LBB0_36:
add.s64 %rd185, %rd6, %rd223;
ld.global.cs.u8 %rd184, [%rd185];
cvt.u16.u64 %rs1, %rd184;
add.s64 %rd79, %rd223, %rd68;
setp.ge.u64 %p17, %rd79, %rd7;
mov.u16 %rs8, %rs1;
@%p17 bra LBB0_38;
add.s64 %rd187, %rd76, %rd223;
ld.global.cs.u8 %rd186, [%rd187];
cvt.u16.u64 %rs8, %rd186;
LBB0_38:
add.s64 %rd82, %rd70, %rd223;
setp.ge.u64 %p18, %rd82, %rd7;
mov.u16 %rs9, %rs1;
@%p18 bra LBB0_40;
add.s64 %rd189, %rd72, %rd223;
ld.global.cs.u8 %rd188, [%rd189];
cvt.u16.u64 %rs9, %rd188;
LBB0_40:
add.s64 %rd85, %rd73, %rd223;
setp.ge.u64 %p19, %rd85, %rd7;
mov.u16 %rs10, %rs1;
@%p19 bra LBB0_42;
add.s64 %rd191, %rd75, %rd223;
ld.global.cs.u8 %rd190, [%rd191];
cvt.u16.u64 %rs10, %rd190;
LBB0_42:
add.s64 %rd192, %rd5, %rd223;
st.global.u8 [%rd192], %rs1;
@%p17 bra LBB0_44;
add.s64 %rd87, %rd77, %rd223;
st.global.u8 [%rd87], %rs8;
LBB0_44:
@%p18 bra LBB0_46;
add.s64 %rd88, %rd71, %rd223;
st.global.u8 [%rd88], %rs9;
LBB0_46:
@%p19 bra LBB0_48;
add.s64 %rd89, %rd74, %rd223;
st.global.u8 [%rd89], %rs10;
bra.uni LBB0_48;
LBB0_2:
mul.wide.u32 %rd215, %r3, 16;
setp.ge.u64 %p32, %rd215, %rd7;
@%p32 bra LBB0_67;
cvt.u64.u32 %rd9, %r2;
mul.wide.u32 %rd10, %r2, 16;
shl.b64 %rd12, %rd9, 5;
add.s64 %rd13, %rd12, %rd5;
add.s64 %rd14, %rd12, %rd6;
mul.lo.s64 %rd15, %rd9, 48;
add.s64 %rd16, %rd15, %rd5;
add.s64 %rd17, %rd15, %rd6;
add.s64 %rd18, %rd10, %rd6;
add.s64 %rd19, %rd10, %rd5;
bra.uni LBB0_4;
LBB0_16:
add.s64 %rd28, %rd23, %rd10;
add.s64 %rd34, %rd28, %rd10;
add.s64 %rd215, %rd34, %rd10;
setp.lt.u64 %p39, %rd215, %rd7;
@%p39 bra LBB0_4;
bra.uni LBB0_67;
LBB0_4:
add.s64 %rd204, %rd6, %rd215;
ld.global.cs.v2.u64 {%rd202, %rd203}, [%rd204];
add.s64 %rd23, %rd215, %rd10;
setp.ge.u64 %p33, %rd23, %rd7;
mov.u64 %rd216, %rd202;
mov.u64 %rd217, %rd203;
@%p33 bra LBB0_6;
add.s64 %rd207, %rd18, %rd215;
ld.global.cs.v2.u64 {%rd216, %rd217}, [%rd207];
LBB0_6:
add.s64 %rd29, %rd12, %rd215;
setp.ge.u64 %p34, %rd29, %rd7;
mov.u64 %rd218, %rd202;
mov.u64 %rd219, %rd203;
@%p34 bra LBB0_8;
add.s64 %rd210, %rd14, %rd215;
ld.global.cs.v2.u64 {%rd218, %rd219}, [%rd210];
LBB0_8:
add.s64 %rd35, %rd15, %rd215;
setp.ge.u64 %p35, %rd35, %rd7;
mov.u64 %rd220, %rd202;
mov.u64 %rd221, %rd203;
@%p35 bra LBB0_10;
add.s64 %rd213, %rd17, %rd215;
ld.global.cs.v2.u64 {%rd220, %rd221}, [%rd213];
LBB0_10:
add.s64 %rd214, %rd5, %rd215;
st.global.v2.u64 [%rd214], {%rd202, %rd203};
@%p33 bra LBB0_12;
add.s64 %rd40, %rd19, %rd215;
st.global.v2.u64 [%rd40], {%rd216, %rd217};
LBB0_12:
@%p34 bra LBB0_14;
add.s64 %rd41, %rd13, %rd215;
st.global.v2.u64 [%rd41], {%rd218, %rd219};
LBB0_14:
@%p35 bra LBB0_16;
add.s64 %rd42, %rd16, %rd215;
st.global.v2.u64 [%rd42], {%rd220, %rd221};
bra.uni LBB0_16;
LBB0_18:
mul.wide.u32 %rd222, %r3, 4;
setp.ge.u64 %p24, %rd222, %rd7;
@%p24 bra LBB0_67;
cvt.u64.u32 %rd44, %r2;
mul.wide.u32 %rd45, %r2, 4;
shl.b64 %rd47, %rd44, 3;
add.s64 %rd48, %rd47, %rd5;
add.s64 %rd49, %rd47, %rd6;
mul.lo.s64 %rd50, %rd44, 12;
add.s64 %rd51, %rd50, %rd5;
add.s64 %rd52, %rd50, %rd6;
add.s64 %rd53, %rd45, %rd6;
add.s64 %rd54, %rd45, %rd5;
bra.uni LBB0_20;
LBB0_32:
add.s64 %rd58, %rd56, %rd45;
add.s64 %rd61, %rd58, %rd45;
add.s64 %rd222, %rd61, %rd45;
setp.lt.u64 %p31, %rd222, %rd7;
@%p31 bra LBB0_20;
bra.uni LBB0_67;
LBB0_20:
add.s64 %rd194, %rd6, %rd222;
ld.global.cs.u32 %rd193, [%rd194];
cvt.u32.u64 %r5, %rd193;
add.s64 %rd56, %rd222, %rd45;
setp.ge.u64 %p25, %rd56, %rd7;
mov.u32 %r48, %r5;
@%p25 bra LBB0_22;
add.s64 %rd196, %rd53, %rd222;
ld.global.cs.u32 %rd195, [%rd196];
cvt.u32.u64 %r48, %rd195;
LBB0_22:
add.s64 %rd59, %rd47, %rd222;
setp.ge.u64 %p26, %rd59, %rd7;
mov.u32 %r49, %r5;
@%p26 bra LBB0_24;
add.s64 %rd198, %rd49, %rd222;
ld.global.cs.u32 %rd197, [%rd198];
cvt.u32.u64 %r49, %rd197;
LBB0_24:
add.s64 %rd62, %rd50, %rd222;
setp.ge.u64 %p27, %rd62, %rd7;
mov.u32 %r50, %r5;
@%p27 bra LBB0_26;
add.s64 %rd200, %rd52, %rd222;
ld.global.cs.u32 %rd199, [%rd200];
cvt.u32.u64 %r50, %rd199;
LBB0_26:
add.s64 %rd201, %rd5, %rd222;
st.global.u32 [%rd201], %r5;
@%p25 bra LBB0_28;
add.s64 %rd64, %rd54, %rd222;
st.global.u32 [%rd64], %r48;
LBB0_28:
@%p26 bra LBB0_30;
add.s64 %rd65, %rd48, %rd222;
st.global.u32 [%rd65], %r49;
LBB0_30:
@%p27 bra LBB0_32;
add.s64 %rd66, %rd51, %rd222;
st.global.u32 [%rd66], %r50;
bra.uni LBB0_32;
LBB0_49:
cvt.u32.u64 %r29, %rd123;
neg.s32 %r30, %r29;
and.b32 %r31, %r30, 3;
or.b32 %r32, %r31, 4;
sub.s32 %r33, %r4, %r32;
add.s32 %r34, %r33, -3;
and.b32 %r35, %r34, -4;
cvt.u64.u32 %rd91, %r32;
mul.wide.u32 %rd96, %r3, 4;
cvt.u64.u32 %rd97, %r35;
setp.ge.u64 %p5, %rd96, %rd97;
@%p5 bra LBB0_64;
add.s64 %rd135, %rd6, %rd91;
and.b64 %rd92, %rd135, 3;
and.b64 %rd93, %rd135, 288230376151711740;
cvt.u64.u32 %rd94, %r2;
mul.wide.u32 %rd95, %r2, 4;
cvt.u32.u64 %r36, %rd92;
shl.b32 %r37, %r36, 3;
cvt.u64.u32 %rd98, %r37;
add.s64 %rd137, %rd96, %rd91;
add.s64 %rd99, %rd137, %rd5;
shl.b64 %rd100, %rd94, 4;
shl.b64 %rd138, %rd94, 3;
add.s64 %rd101, %rd138, %rd96;
add.s64 %rd139, %rd101, %rd91;
add.s64 %rd102, %rd139, %rd5;
add.s64 %rd140, %rd139, %rd6;
sub.s64 %rd103, %rd140, %rd92;
mul.lo.s64 %rd141, %rd94, 12;
add.s64 %rd104, %rd141, %rd96;
add.s64 %rd142, %rd104, %rd91;
add.s64 %rd105, %rd142, %rd5;
add.s64 %rd143, %rd142, %rd6;
sub.s64 %rd106, %rd143, %rd92;
add.s64 %rd107, %rd96, %rd95;
add.s64 %rd144, %rd107, %rd91;
add.s64 %rd145, %rd144, %rd6;
sub.s64 %rd108, %rd145, %rd92;
add.s64 %rd109, %rd144, %rd5;
add.s64 %rd110, %rd96, %rd93;
mov.u64 %rd224, 0;
cvt.u32.u64 %r38, %rd98;
bra.uni LBB0_51;
LBB0_63:
add.s64 %rd224, %rd224, %rd100;
add.s64 %rd179, %rd96, %rd224;
setp.lt.u64 %p12, %rd179, %rd97;
@%p12 bra LBB0_51;
bra.uni LBB0_64;
LBB0_51:
add.s64 %rd147, %rd110, %rd224;
ld.global.cs.u32 %rd146, [%rd147];
and.b64 %rd150, %rd146, 4294967295;
add.s64 %rd149, %rd147, 4;
ld.global.cs.u32 %rd148, [%rd149];
shl.b64 %rd151, %rd148, 32;
or.b64 %rd152, %rd151, %rd150;
shr.u64 %rd153, %rd152, %r38;
cvt.u32.u64 %r12, %rd153;
add.s64 %rd112, %rd107, %rd224;
setp.ge.u64 %p6, %rd112, %rd97;
mov.u32 %r51, %r12;
@%p6 bra LBB0_53;
add.s64 %rd155, %rd108, %rd224;
ld.global.cs.u32 %rd154, [%rd155];
and.b64 %rd158, %rd154, 4294967295;
add.s64 %rd157, %rd155, 4;
ld.global.cs.u32 %rd156, [%rd157];
shl.b64 %rd159, %rd156, 32;
or.b64 %rd160, %rd159, %rd158;
shr.u64 %rd161, %rd160, %r38;
cvt.u32.u64 %r51, %rd161;
LBB0_53:
add.s64 %rd113, %rd101, %rd224;
setp.ge.u64 %p7, %rd113, %rd97;
mov.u32 %r52, %r12;
@%p7 bra LBB0_55;
add.s64 %rd163, %rd103, %rd224;
ld.global.cs.u32 %rd162, [%rd163];
and.b64 %rd166, %rd162, 4294967295;
add.s64 %rd165, %rd163, 4;
ld.global.cs.u32 %rd164, [%rd165];
shl.b64 %rd167, %rd164, 32;
or.b64 %rd168, %rd167, %rd166;
shr.u64 %rd169, %rd168, %r38;
cvt.u32.u64 %r52, %rd169;
LBB0_55:
add.s64 %rd114, %rd104, %rd224;
setp.ge.u64 %p8, %rd114, %rd97;
mov.u32 %r53, %r12;
@%p8 bra LBB0_57;
add.s64 %rd171, %rd106, %rd224;
ld.global.cs.u32 %rd170, [%rd171];
and.b64 %rd174, %rd170, 4294967295;
add.s64 %rd173, %rd171, 4;
ld.global.cs.u32 %rd172, [%rd173];
shl.b64 %rd175, %rd172, 32;
or.b64 %rd176, %rd175, %rd174;
shr.u64 %rd177, %rd176, %r38;
cvt.u32.u64 %r53, %rd177;
LBB0_57:
add.s64 %rd178, %rd99, %rd224;
st.global.u32 [%rd178], %r12;
@%p6 bra LBB0_59;
add.s64 %rd115, %rd109, %rd224;
st.global.u32 [%rd115], %r51;
LBB0_59:
@%p7 bra LBB0_61;
add.s64 %rd116, %rd102, %rd224;
st.global.u32 [%rd116], %r52;
LBB0_61:
@%p8 bra LBB0_63;
add.s64 %rd117, %rd105, %rd224;
st.global.u32 [%rd117], %r53;
bra.uni LBB0_63;
LBB0_64:
cvt.u32.u64 %r42, %rd97;
cvt.u32.u64 %r43, %rd7;
sub.s32 %r19, %r43, %r42;
setp.le.u32 %p13, %r19, %r3;
@%p13 bra LBB0_67;
cvt.u32.u64 %r45, %rd91;
LBB0_66:
setp.lt.u32 %p14, %r3, %r45;
selp.b32 %r46, 0, %r42, %p14;
add.s32 %r47, %r46, %r3;
cvt.u64.u32 %rd182, %r47;
add.s64 %rd183, %rd5, %rd182;
add.s64 %rd181, %rd6, %rd182;
ld.global.cs.u8 %rd180, [%rd181];
st.global.u8 [%rd183], %rd180;
add.s32 %r3, %r3, %r2;
setp.lt.u32 %p15, %r3, %r19;
@%p15 bra LBB0_66;
LBB0_67:
ret;
}
.visible .entry gpuferry_copy_inline(
.param .align 16 .b8 gpuferry_copy_inline_param_0[1040]
)
{
.reg .pred %p<40>;
.reg .b16 %rs<11>;
.reg .b32 %r<55>;
.reg .b64 %rd<223>;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd120, %r22, 256;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd121, %r23;
add.s64 %rd2, %rd120, %rd121;
ld.param.v2.u32 {%r24, %r1}, [gpuferry_copy_inline_param_0];
shr.u64 %rd3, %rd2, %r1;
cvt.u64.u32 %rd122, %r24;
setp.ge.u64 %p1, %rd3, %rd122;
@%p1 bra LBB1_67;
mov.b64 %rd119, gpuferry_copy_inline_param_0;
mov.u64 %rd1, %rd119;
shl.b64 %rd123, %rd3, 4;
add.s64 %rd124, %rd1, %rd123;
ld.param.v2.u64 {%rd4, %rd125}, [%rd124+16];
cvt.u32.u64 %r25, %rd2;
mov.u32 %r26, 1;
shl.b32 %r2, %r26, %r1;
add.s32 %r27, %r2, -1;
and.b32 %r3, %r27, %r25;
and.b64 %rd5, %rd4, 144115188075855871;
and.b64 %rd6, %rd125, 144115188075855871;
shr.u64 %rd126, %rd4, 57;
shr.u64 %rd127, %rd125, 50;
and.b64 %rd128, %rd127, 16256;
or.b64 %rd129, %rd128, %rd126;
cvt.u32.u64 %r4, %rd129;
add.s32 %r28, %r4, 1;
or.b64 %rd130, %rd6, %rd5;
cvt.u64.u32 %rd7, %r28;
or.b64 %rd8, %rd130, %rd7;
and.b64 %rd131, %rd8, 15;
setp.ne.s64 %p2, %rd131, 0;
@%p2 bra LBB1_17;
bra.uni LBB1_2;
LBB1_17:
and.b64 %rd132, %rd8, 3;
setp.ne.s64 %p3, %rd132, 0;
@%p3 bra LBB1_33;
bra.uni LBB1_18;
LBB1_33:
setp.gt.u32 %p4, %r4, 14;
@%p4 bra LBB1_49;
setp.gt.u32 %p16, %r3, %r4;
@%p16 bra LBB1_67;
cvt.u64.u32 %rd68, %r2;
cvt.u64.u32 %rd221, %r3;
shl.b64 %rd70, %rd68, 1;
add.s64 %rd71, %rd70, %rd5;
add.s64 %rd72, %rd70, %rd6;
mul.lo.s64 %rd73, %rd68, 3;
add.s64 %rd74, %rd73, %rd5;
add.s64 %rd75, %rd73, %rd6;
add.s64 %rd76, %rd68, %rd6;
add.s64 %rd77, %rd68, %rd5;
bra.uni LBB1_36;
LBB1_48:
add.s64 %rd81, %rd79, %rd68;
add.s64 %rd84, %rd81, %rd68;
add.s64 %rd221, %rd84, %rd68;
setp.lt.u64 %p23, %rd221, %rd7;
@%p23 bra LBB1_36;
bra.uni LBB1_67;
LBB1_36:
add.s64 %rd183, %rd6, %rd221;
ld.global.cs.u8 %rd182, [%rd183];
cvt.u16.u64 %rs1, %rd182;
add.s64 %rd79, %rd221, %rd68;
setp.ge.u64 %p17, %rd79, %rd7;
mov.u16 %rs8, %rs1;
@%p17 bra LBB1_38;
add.s64 %rd185, %rd76, %rd221;
ld.global.cs.u8 %rd184, [%rd185];
cvt.u16.u64 %rs8, %rd184;
LBB1_38:
add.s64 %rd82, %rd70, %rd221;
setp.ge.u64 %p18, %rd82, %rd7;
mov.u16 %rs9, %rs1;
@%p18 bra LBB1_40;
add.s64 %rd187, %rd72, %rd221;
ld.global.cs.u8 %rd186, [%rd187];
cvt.u16.u64 %rs9, %rd186;
LBB1_40:
add.s64 %rd85, %rd73, %rd221;
setp.ge.u64 %p19, %rd85, %rd7;
mov.u16 %rs10, %rs1;
@%p19 bra LBB1_42;
add.s64 %rd189, %rd75, %rd221;
ld.global.cs.u8 %rd188, [%rd189];
cvt.u16.u64 %rs10, %rd188;
LBB1_42:
add.s64 %rd190, %rd5, %rd221;
st.global.u8 [%rd190], %rs1;
@%p17 bra LBB1_44;
add.s64 %rd87, %rd77, %rd221;
st.global.u8 [%rd87], %rs8;
LBB1_44:
@%p18 bra LBB1_46;
add.s64 %rd88, %rd71, %rd221;
st.global.u8 [%rd88], %rs9;
LBB1_46:
@%p19 bra LBB1_48;
add.s64 %rd89, %rd74, %rd221;
st.global.u8 [%rd89], %rs10;
bra.uni LBB1_48;
LBB1_2:
mul.wide.u32 %rd213, %r3, 16;
setp.ge.u64 %p32, %rd213, %rd7;
@%p32 bra LBB1_67;
cvt.u64.u32 %rd9, %r2;
mul.wide.u32 %rd10, %r2, 16;
shl.b64 %rd12, %rd9, 5;
add.s64 %rd13, %rd12, %rd5;
add.s64 %rd14, %rd12, %rd6;
mul.lo.s64 %rd15, %rd9, 48;
add.s64 %rd16, %rd15, %rd5;
add.s64 %rd17, %rd15, %rd6;
add.s64 %rd18, %rd10, %rd6;
add.s64 %rd19, %rd10, %rd5;
bra.uni LBB1_4;
LBB1_16:
add.s64 %rd28, %rd23, %rd10;
add.s64 %rd34, %rd28, %rd10;
add.s64 %rd213, %rd34, %rd10;
setp.lt.u64 %p39, %rd213, %rd7;
@%p39 bra LBB1_4;
bra.uni LBB1_67;
LBB1_4:
add.s64 %rd202, %rd6, %rd213;
ld.global.cs.v2.u64 {%rd200, %rd201}, [%rd202];
add.s64 %rd23, %rd213, %rd10;
setp.ge.u64 %p33, %rd23, %rd7;
mov.u64 %rd214, %rd200;
mov.u64 %rd215, %rd201;
@%p33 bra LBB1_6;
add.s64 %rd205, %rd18, %rd213;
ld.global.cs.v2.u64 {%rd214, %rd215}, [%rd205];
LBB1_6:
add.s64 %rd29, %rd12, %rd213;
setp.ge.u64 %p34, %rd29, %rd7;
mov.u64 %rd216, %rd200;
mov.u64 %rd217, %rd201;
@%p34 bra LBB1_8;
add.s64 %rd208, %rd14, %rd213;
ld.global.cs.v2.u64 {%rd216, %rd217}, [%rd208];
LBB1_8:
add.s64 %rd35, %rd15, %rd213;
setp.ge.u64 %p35, %rd35, %rd7;
mov.u64 %rd218, %rd200;
mov.u64 %rd219, %rd201;
@%p35 bra LBB1_10;
add.s64 %rd211, %rd17, %rd213;
ld.global.cs.v2.u64 {%rd218, %rd219}, [%rd211];
LBB1_10:
add.s64 %rd212, %rd5, %rd213;
st.global.v2.u64 [%rd212], {%rd200, %rd201};
@%p33 bra LBB1_12;
add.s64 %rd40, %rd19, %rd213;
st.global.v2.u64 [%rd40], {%rd214, %rd215};
LBB1_12:
@%p34 bra LBB1_14;
add.s64 %rd41, %rd13, %rd213;
st.global.v2.u64 [%rd41], {%rd216, %rd217};
LBB1_14:
@%p35 bra LBB1_16;
add.s64 %rd42, %rd16, %rd213;
st.global.v2.u64 [%rd42], {%rd218, %rd219};
bra.uni LBB1_16;
LBB1_18:
mul.wide.u32 %rd220, %r3, 4;
setp.ge.u64 %p24, %rd220, %rd7;
@%p24 bra LBB1_67;
cvt.u64.u32 %rd44, %r2;
mul.wide.u32 %rd45, %r2, 4;
shl.b64 %rd47, %rd44, 3;
add.s64 %rd48, %rd47, %rd5;
add.s64 %rd49, %rd47, %rd6;
mul.lo.s64 %rd50, %rd44, 12;
add.s64 %rd51, %rd50, %rd5;
add.s64 %rd52, %rd50, %rd6;
add.s64 %rd53, %rd45, %rd6;
add.s64 %rd54, %rd45, %rd5;
bra.uni LBB1_20;
LBB1_32:
add.s64 %rd58, %rd56, %rd45;
add.s64 %rd61, %rd58, %rd45;
add.s64 %rd220, %rd61, %rd45;
setp.lt.u64 %p31, %rd220, %rd7;
@%p31 bra LBB1_20;
bra.uni LBB1_67;
LBB1_20:
add.s64 %rd192, %rd6, %rd220;
ld.global.cs.u32 %rd191, [%rd192];
cvt.u32.u64 %r5, %rd191;
add.s64 %rd56, %rd220, %rd45;
setp.ge.u64 %p25, %rd56, %rd7;
mov.u32 %r48, %r5;
@%p25 bra LBB1_22;
add.s64 %rd194, %rd53, %rd220;
ld.global.cs.u32 %rd193, [%rd194];
cvt.u32.u64 %r48, %rd193;
LBB1_22:
add.s64 %rd59, %rd47, %rd220;
setp.ge.u64 %p26, %rd59, %rd7;
mov.u32 %r49, %r5;
@%p26 bra LBB1_24;
add.s64 %rd196, %rd49, %rd220;
ld.global.cs.u32 %rd195, [%rd196];
cvt.u32.u64 %r49, %rd195;
LBB1_24:
add.s64 %rd62, %rd50, %rd220;
setp.ge.u64 %p27, %rd62, %rd7;
mov.u32 %r50, %r5;
@%p27 bra LBB1_26;
add.s64 %rd198, %rd52, %rd220;
ld.global.cs.u32 %rd197, [%rd198];
cvt.u32.u64 %r50, %rd197;
LBB1_26:
add.s64 %rd199, %rd5, %rd220;
st.global.u32 [%rd199], %r5;
@%p25 bra LBB1_28;
add.s64 %rd64, %rd54, %rd220;
st.global.u32 [%rd64], %r48;
LBB1_28:
@%p26 bra LBB1_30;
add.s64 %rd65, %rd48, %rd220;
st.global.u32 [%rd65], %r49;
LBB1_30:
@%p27 bra LBB1_32;
add.s64 %rd66, %rd51, %rd220;
st.global.u32 [%rd66], %r50;
bra.uni LBB1_32;
LBB1_49:
cvt.u32.u64 %r29, %rd4;
neg.s32 %r30, %r29;
and.b32 %r31, %r30, 3;
or.b32 %r32, %r31, 4;
sub.s32 %r33, %r4, %r32;
add.s32 %r34, %r33, -3;
and.b32 %r35, %r34, -4;
cvt.u64.u32 %rd91, %r32;
mul.wide.u32 %rd96, %r3, 4;
cvt.u64.u32 %rd97, %r35;
setp.ge.u64 %p5, %rd96, %rd97;
@%p5 bra LBB1_64;
add.s64 %rd133, %rd6, %rd91;
and.b64 %rd92, %rd133, 3;
and.b64 %rd93, %rd133, 288230376151711740;
cvt.u64.u32 %rd94, %r2;
mul.wide.u32 %rd95, %r2, 4;
cvt.u32.u64 %r36, %rd92;
shl.b32 %r37, %r36, 3;
cvt.u64.u32 %rd98, %r37;
add.s64 %rd135, %rd96, %rd91;
add.s64 %rd99, %rd135, %rd5;
shl.b64 %rd100, %rd94, 4;
shl.b64 %rd136, %rd94, 3;
add.s64 %rd101, %rd136, %rd96;
add.s64 %rd137, %rd101, %rd91;
add.s64 %rd102, %rd137, %rd5;
add.s64 %rd138, %rd137, %rd6;
sub.s64 %rd103, %rd138, %rd92;
mul.lo.s64 %rd139, %rd94, 12;
add.s64 %rd104, %rd139, %rd96;
add.s64 %rd140, %rd104, %rd91;
add.s64 %rd105, %rd140, %rd5;
add.s64 %rd141, %rd140, %rd6;
sub.s64 %rd106, %rd141, %rd92;
add.s64 %rd107, %rd96, %rd95;
add.s64 %rd142, %rd107, %rd91;
add.s64 %rd143, %rd142, %rd6;
sub.s64 %rd108, %rd143, %rd92;
add.s64 %rd109, %rd142, %rd5;
add.s64 %rd110, %rd96, %rd93;
mov.u64 %rd222, 0;
cvt.u32.u64 %r38, %rd98;
bra.uni LBB1_51;
LBB1_63:
add.s64 %rd222, %rd222, %rd100;
add.s64 %rd177, %rd96, %rd222;
setp.lt.u64 %p12, %rd177, %rd97;
@%p12 bra LBB1_51;
bra.uni LBB1_64;
LBB1_51:
add.s64 %rd145, %rd110, %rd222;
ld.global.cs.u32 %rd144, [%rd145];
and.b64 %rd148, %rd144, 4294967295;
add.s64 %rd147, %rd145, 4;
ld.global.cs.u32 %rd146, [%rd147];
shl.b64 %rd149, %rd146, 32;
or.b64 %rd150, %rd149, %rd148;
shr.u64 %rd151, %rd150, %r38;
cvt.u32.u64 %r12, %rd151;
add.s64 %rd112, %rd107, %rd222;
setp.ge.u64 %p6, %rd112, %rd97;
mov.u32 %r51, %r12;
@%p6 bra LBB1_53;
add.s64 %rd153, %rd108, %rd222;
ld.global.cs.u32 %rd152, [%rd153];
and.b64 %rd156, %rd152, 4294967295;
add.s64 %rd155, %rd153, 4;
ld.global.cs.u32 %rd154, [%rd155];
shl.b64 %rd157, %rd154, 32;
or.b64 %rd158, %rd157, %rd156;
shr.u64 %rd159, %rd158, %r38;
cvt.u32.u64 %r51, %rd159;
LBB1_53:
add.s64 %rd113, %rd101, %rd222;
setp.ge.u64 %p7, %rd113, %rd97;
mov.u32 %r52, %r12;
@%p7 bra LBB1_55;
add.s64 %rd161, %rd103, %rd222;
ld.global.cs.u32 %rd160, [%rd161];
and.b64 %rd164, %rd160, 4294967295;
add.s64 %rd163, %rd161, 4;
ld.global.cs.u32 %rd162, [%rd163];
shl.b64 %rd165, %rd162, 32;
or.b64 %rd166, %rd165, %rd164;
shr.u64 %rd167, %rd166, %r38;
cvt.u32.u64 %r52, %rd167;
LBB1_55:
add.s64 %rd114, %rd104, %rd222;
setp.ge.u64 %p8, %rd114, %rd97;
mov.u32 %r53, %r12;
@%p8 bra LBB1_57;
add.s64 %rd169, %rd106, %rd222;
ld.global.cs.u32 %rd168, [%rd169];
and.b64 %rd172, %rd168, 4294967295;
add.s64 %rd171, %rd169, 4;
ld.global.cs.u32 %rd170, [%rd171];
shl.b64 %rd173, %rd170, 32;
or.b64 %rd174, %rd173, %rd172;
shr.u64 %rd175, %rd174, %r38;
cvt.u32.u64 %r53, %rd175;
LBB1_57:
add.s64 %rd176, %rd99, %rd222;
st.global.u32 [%rd176], %r12;
@%p6 bra LBB1_59;
add.s64 %rd115, %rd109, %rd222;
st.global.u32 [%rd115], %r51;
LBB1_59:
@%p7 bra LBB1_61;
add.s64 %rd116, %rd102, %rd222;
st.global.u32 [%rd116], %r52;
LBB1_61:
@%p8 bra LBB1_63;
add.s64 %rd117, %rd105, %rd222;
st.global.u32 [%rd117], %r53;
bra.uni LBB1_63;
LBB1_64:
cvt.u32.u64 %r42, %rd97;
cvt.u32.u64 %r43, %rd7;
sub.s32 %r19, %r43, %r42;
setp.le.u32 %p13, %r19, %r3;
@%p13 bra LBB1_67;
cvt.u32.u64 %r45, %rd91;
LBB1_66:
setp.lt.u32 %p14, %r3, %r45;
selp.b32 %r46, 0, %r42, %p14;
add.s32 %r47, %r46, %r3;
cvt.u64.u32 %rd180, %r47;
add.s64 %rd181, %rd5, %rd180;
add.s64 %rd179, %rd6, %rd180;
ld.global.cs.u8 %rd178, [%rd179];
st.global.u8 [%rd181], %rd178;
add.s32 %r3, %r3, %r2;
setp.lt.u32 %p15, %r3, %r19;
@%p15 bra LBB1_66;
LBB1_67:
ret;
}
.visible .entry gpuferry_copy_box(
.param .align 8 .b8 gpuferry_copy_box_param_0[248]
)
{
.reg .pred %p<73>;
.reg .b32 %r<137>;
.reg .b64 %rd<505>;
mov.u32 %r31, %ctaid.x;
mul.wide.u32 %rd198, %r31, 256;
mov.u32 %r32, %tid.x;
cvt.u64.u32 %rd199, %r32;
add.s64 %rd429, %rd198, %rd199;
ld.param.u64 %rd200, [gpuferry_copy_box_param_0+24];
setp.le.u64 %p1, %rd200, %rd429;
@%p1 bra LBB2_118;
mov.b64 %rd197, gpuferry_copy_box_param_0;
mov.u64 %rd1, %rd197;
mov.u32 %r33, %nctaid.x;
mul.wide.u32 %rd3, %r33, 256;
add.s64 %rd164, %rd1, 96;
mov.u32 %r40, 0;
bra.uni LBB2_2;
LBB2_113:
cvt.u32.u64 %r122, %rd188;
cvt.u32.u64 %r123, %rd496;
div.u32 %r124, %r123, %r122;
cvt.u64.u32 %rd502, %r124;
LBB2_115:
cvt.u64.u32 %rd187, %r136;
mul.lo.s64 %rd410, %rd502, %rd188;
sub.s64 %rd411, %rd496, %rd410;
mul.lo.s64 %rd412, %rd187, 24;
add.s64 %rd413, %rd1, %rd412;
ld.param.u64 %rd414, [%rd413+64];
mul.lo.s64 %rd415, %rd411, %rd414;
add.s64 %rd497, %rd415, %rd497;
ld.param.u64 %rd416, [%rd413+72];
mul.lo.s64 %rd417, %rd411, %rd416;
add.s64 %rd498, %rd417, %rd498;
LBB2_116:
ld.param.u64 %rd420, [%rd1];
ld.param.v2.u32 {%r125, %r126}, [%rd1+48];
setp.eq.s32 %p70, %r125, 0;
selp.b64 %rd421, %rd497, %rd429, %p70;
add.s64 %rd422, %rd421, %rd420;
ld.param.u64 %rd423, [%rd1+8];
setp.eq.s32 %p71, %r126, 0;
selp.b64 %rd424, %rd498, %rd429, %p71;
add.s64 %rd419, %rd424, %rd423;
ld.global.cs.u8 %rd418, [%rd419];
st.global.u8 [%rd422], %rd418;
LBB2_117:
add.s64 %rd429, %rd429, %rd3;
ld.param.u64 %rd425, [%rd1+24];
setp.lt.u64 %p72, %rd429, %rd425;
@%p72 bra LBB2_2;
bra.uni LBB2_118;
LBB2_2:
ld.param.u32 %r35, [%rd1+40];
add.s32 %r36, %r35, -2;
shf.l.wrap.b32 %r34, %r36, %r36, 31;
setp.gt.s32 %p2, %r34, 2;
@%p2 bra LBB2_7;
setp.eq.s32 %p5, %r34, 0;
@%p5 bra LBB2_73;
setp.eq.s32 %p6, %r34, 1;
@%p6 bra LBB2_5;
bra.uni LBB2_95;
LBB2_5:
ld.param.u64 %rd246, [%rd1+16];
add.s64 %rd82, %rd246, %rd429;
ld.param.u64 %rd83, [%rd1+32];
or.b64 %rd247, %rd82, %rd83;
and.b64 %rd248, %rd247, -4294967296;
setp.ne.s64 %p20, %rd248, 0;
@%p20 bra LBB2_53;
bra.uni LBB2_6;
LBB2_53:
div.u64 %rd466, %rd82, %rd83;
bra.uni LBB2_54;
LBB2_7:
setp.eq.s32 %p3, %r34, 3;
@%p3 bra LBB2_31;
setp.ne.s32 %p4, %r34, 7;
@%p4 bra LBB2_95;
ld.param.u64 %rd336, [%rd1+16];
add.s64 %rd6, %rd336, %rd429;
ld.param.u64 %rd7, [%rd1+32];
or.b64 %rd337, %rd6, %rd7;
and.b64 %rd338, %rd337, -4294967296;
setp.ne.s64 %p46, %rd338, 0;
@%p46 bra LBB2_11;
bra.uni LBB2_10;
LBB2_11:
div.u64 %rd436, %rd6, %rd7;
bra.uni LBB2_12;
LBB2_73:
ld.param.u64 %rd201, [%rd1+16];
add.s64 %rd120, %rd201, %rd429;
ld.param.u64 %rd121, [%rd1+32];
or.b64 %rd202, %rd120, %rd121;
and.b64 %rd203, %rd202, -4294967296;
setp.ne.s64 %p7, %rd203, 0;
@%p7 bra LBB2_75;
bra.uni LBB2_74;
LBB2_75:
div.u64 %rd481, %rd120, %rd121;
bra.uni LBB2_76;
LBB2_31:
ld.param.u64 %rd291, [%rd1+16];
add.s64 %rd44, %rd291, %rd429;
ld.param.u64 %rd45, [%rd1+32];
or.b64 %rd292, %rd44, %rd45;
and.b64 %rd293, %rd292, -4294967296;
setp.ne.s64 %p33, %rd293, 0;
@%p33 bra LBB2_33;
bra.uni LBB2_32;
LBB2_33:
div.u64 %rd451, %rd44, %rd45;
bra.uni LBB2_34;
LBB2_95:
ld.param.u64 %rd382, [%rd1+16];
add.s64 %rd158, %rd382, %rd429;
ld.param.u64 %rd159, [%rd1+32];
or.b64 %rd383, %rd158, %rd159;
and.b64 %rd384, %rd383, -4294967296;
setp.ne.s64 %p59, %rd384, 0;
@%p59 bra LBB2_97;
bra.uni LBB2_96;
LBB2_97:
div.u64 %rd496, %rd158, %rd159;
bra.uni LBB2_98;
LBB2_6:
cvt.u32.u64 %r55, %rd83;
cvt.u32.u64 %r56, %rd82;
div.u32 %r57, %r56, %r55;
cvt.u64.u32 %rd466, %r57;
LBB2_54:
mul.lo.s64 %rd249, %rd466, %rd83;
sub.s64 %rd250, %rd82, %rd249;
shl.b64 %rd468, %rd250, 2;
ld.param.u32 %r13, [%rd1+44];
setp.eq.s32 %p21, %r13, 0;
mov.u64 %rd467, %rd468;
@%p21 bra LBB2_72;
setp.eq.s32 %p22, %r13, 1;
mov.u32 %r132, 0;
mov.u64 %rd467, %rd468;
@%p22 bra LBB2_66;
bra.uni LBB2_56;
LBB2_66:
and.b32 %r14, %r13, 1;
setp.eq.s32 %p28, %r14, 0;
@%p28 bra LBB2_72;
mul.wide.u32 %rd271, %r132, 24;
add.s64 %rd272, %rd1, %rd271;
ld.param.u64 %rd112, [%rd272+56];
add.s32 %r67, %r132, 1;
setp.ge.u32 %p29, %r67, %r13;
mov.u64 %rd472, 0;
@%p29 bra LBB2_71;
or.b64 %rd273, %rd466, %rd112;
and.b64 %rd274, %rd273, -4294967296;
setp.ne.s64 %p30, %rd274, 0;
@%p30 bra LBB2_70;
bra.uni LBB2_69;
LBB2_70:
div.u64 %rd472, %rd466, %rd112;
bra.uni LBB2_71;
LBB2_10:
cvt.u32.u64 %r91, %rd7;
cvt.u32.u64 %r92, %rd6;
div.u32 %r93, %r92, %r91;
cvt.u64.u32 %rd436, %r93;
LBB2_12:
mul.lo.s64 %rd339, %rd436, %rd7;
sub.s64 %rd340, %rd6, %rd339;
shl.b64 %rd438, %rd340, 4;
ld.param.u32 %r1, [%rd1+44];
setp.eq.s32 %p47, %r1, 0;
mov.u64 %rd437, %rd438;
@%p47 bra LBB2_30;
setp.eq.s32 %p48, %r1, 1;
mov.u32 %r128, 0;
mov.u64 %rd437, %rd438;
@%p48 bra LBB2_24;
bra.uni LBB2_14;
LBB2_24:
and.b32 %r2, %r1, 1;
setp.eq.s32 %p54, %r2, 0;
@%p54 bra LBB2_30;
mul.wide.u32 %rd361, %r128, 24;
add.s64 %rd362, %rd1, %rd361;
ld.param.u64 %rd36, [%rd362+56];
add.s32 %r103, %r128, 1;
setp.ge.u32 %p55, %r103, %r1;
mov.u64 %rd442, 0;
@%p55 bra LBB2_29;
or.b64 %rd363, %rd436, %rd36;
and.b64 %rd364, %rd363, -4294967296;
setp.ne.s64 %p56, %rd364, 0;
@%p56 bra LBB2_28;
bra.uni LBB2_27;
LBB2_28:
div.u64 %rd442, %rd436, %rd36;
bra.uni LBB2_29;
LBB2_74:
cvt.u32.u64 %r37, %rd121;
cvt.u32.u64 %r38, %rd120;
div.u32 %r39, %r38, %r37;
cvt.u64.u32 %rd481, %r39;
LBB2_76:
mul.lo.s64 %rd204, %rd481, %rd121;
sub.s64 %rd205, %rd120, %rd204;
shl.b64 %rd483, %rd205, 1;
ld.param.u32 %r19, [%rd1+44];
setp.eq.s32 %p8, %r19, 0;
mov.u64 %rd482, %rd483;
@%p8 bra LBB2_94;
setp.eq.s32 %p9, %r19, 1;
mov.u64 %rd482, %rd483;
mov.u32 %r134, %r40;
@%p9 bra LBB2_88;
bra.uni LBB2_78;
LBB2_88:
and.b32 %r20, %r19, 1;
setp.eq.s32 %p15, %r20, 0;
@%p15 bra LBB2_94;
mul.wide.u32 %rd226, %r134, 24;
add.s64 %rd227, %rd1, %rd226;
ld.param.u64 %rd150, [%rd227+56];
add.s32 %r49, %r134, 1;
setp.ge.u32 %p16, %r49, %r19;
mov.u64 %rd487, 0;
@%p16 bra LBB2_93;
or.b64 %rd228, %rd481, %rd150;
and.b64 %rd229, %rd228, -4294967296;
setp.ne.s64 %p17, %rd229, 0;
@%p17 bra LBB2_92;
bra.uni LBB2_91;
LBB2_92:
div.u64 %rd487, %rd481, %rd150;
bra.uni LBB2_93;
LBB2_32:
cvt.u32.u64 %r73, %rd45;
cvt.u32.u64 %r74, %rd44;
div.u32 %r75, %r74, %r73;
cvt.u64.u32 %rd451, %r75;
LBB2_34:
mul.lo.s64 %rd294, %rd451, %rd45;
sub.s64 %rd295, %rd44, %rd294;
shl.b64 %rd453, %rd295, 3;
ld.param.u32 %r7, [%rd1+44];
setp.eq.s32 %p34, %r7, 0;
mov.u64 %rd452, %rd453;
@%p34 bra LBB2_52;
setp.eq.s32 %p35, %r7, 1;
mov.u32 %r130, 0;
mov.u64 %rd452, %rd453;
@%p35 bra LBB2_46;
bra.uni LBB2_36;
LBB2_46:
and.b32 %r8, %r7, 1;
setp.eq.s32 %p41, %r8, 0;
@%p41 bra LBB2_52;
mul.wide.u32 %rd316, %r130, 24;
add.s64 %rd317, %rd1, %rd316;
ld.param.u64 %rd74, [%rd317+56];
add.s32 %r85, %r130, 1;
setp.ge.u32 %p42, %r85, %r7;
mov.u64 %rd457, 0;
@%p42 bra LBB2_51;
or.b64 %rd318, %rd451, %rd74;
and.b64 %rd319, %rd318, -4294967296;
setp.ne.s64 %p43, %rd319, 0;
@%p43 bra LBB2_50;
bra.uni LBB2_49;
LBB2_50:
div.u64 %rd457, %rd451, %rd74;
bra.uni LBB2_51;
LBB2_96:
cvt.u32.u64 %r109, %rd159;
cvt.u32.u64 %r110, %rd158;
div.u32 %r111, %r110, %r109;
cvt.u64.u32 %rd496, %r111;
LBB2_98:
mul.lo.s64 %rd385, %rd496, %rd159;
sub.s64 %rd498, %rd158, %rd385;
ld.param.u32 %r25, [%rd1+44];
setp.eq.s32 %p60, %r25, 0;
mov.u64 %rd497, %rd498;
@%p60 bra LBB2_116;
setp.eq.s32 %p61, %r25, 1;
mov.u32 %r136, 0;
mov.u64 %rd497, %rd498;
@%p61 bra LBB2_110;
bra.uni LBB2_100;
LBB2_110:
and.b32 %r26, %r25, 1;
setp.eq.s32 %p67, %r26, 0;
@%p67 bra LBB2_116;
mul.wide.u32 %rd406, %r136, 24;
add.s64 %rd407, %rd1, %rd406;
ld.param.u64 %rd188, [%rd407+56];
add.s32 %r121, %r136, 1;
setp.ge.u32 %p68, %r121, %r25;
mov.u64 %rd502, 0;
@%p68 bra LBB2_115;
or.b64 %rd408, %rd496, %rd188;
and.b64 %rd409, %rd408, -4294967296;
setp.ne.s64 %p69, %rd409, 0;
@%p69 bra LBB2_114;
bra.uni LBB2_113;
LBB2_114:
div.u64 %rd502, %rd496, %rd188;
bra.uni LBB2_115;
LBB2_56:
and.b32 %r132, %r13, -2;
mov.u32 %r131, 0;
mov.u64 %rd461, %rd164;
mov.u64 %rd467, %rd468;
bra.uni LBB2_57;
LBB2_63:
cvt.u32.u64 %r64, %rd99;
cvt.u32.u64 %r65, %rd465;
div.u32 %r66, %r65, %r64;
cvt.u64.u32 %rd466, %r66;
LBB2_65:
mul.lo.s64 %rd264, %rd466, %rd99;
sub.s64 %rd265, %rd465, %rd264;
ld.param.u64 %rd266, [%rd461+-8];
mul.lo.s64 %rd267, %rd265, %rd266;
add.s64 %rd467, %rd267, %rd97;
ld.param.u64 %rd268, [%rd461];
mul.lo.s64 %rd269, %rd265, %rd268;
add.s64 %rd468, %rd269, %rd98;
add.s64 %rd461, %rd461, 48;
setp.ne.s32 %p27, %r132, %r131;
@%p27 bra LBB2_57;
bra.uni LBB2_66;
LBB2_57:
mov.u64 %rd90, %rd466;
ld.param.u64 %rd93, [%rd461+-40];
add.s32 %r60, %r131, 1;
setp.ge.u32 %p23, %r60, %r13;
mov.u64 %rd466, 0;
mov.u64 %rd465, %rd466;
@%p23 bra LBB2_61;
or.b64 %rd253, %rd90, %rd93;
and.b64 %rd254, %rd253, -4294967296;
setp.ne.s64 %p24, %rd254, 0;
@%p24 bra LBB2_60;
bra.uni LBB2_59;
LBB2_60:
div.u64 %rd465, %rd90, %rd93;
bra.uni LBB2_61;
LBB2_59:
cvt.u32.u64 %r61, %rd93;
cvt.u32.u64 %r62, %rd90;
div.u32 %r63, %r62, %r61;
cvt.u64.u32 %rd465, %r63;
LBB2_61:
mul.lo.s64 %rd256, %rd465, %rd93;
sub.s64 %rd257, %rd90, %rd256;
ld.param.u64 %rd258, [%rd461+-32];
mul.lo.s64 %rd259, %rd257, %rd258;
add.s64 %rd97, %rd259, %rd467;
ld.param.u64 %rd260, [%rd461+-24];
mul.lo.s64 %rd261, %rd257, %rd260;
add.s64 %rd98, %rd261, %rd468;
ld.param.u64 %rd99, [%rd461+-16];
add.s32 %r131, %r131, 2;
setp.ge.u32 %p25, %r131, %r13;
@%p25 bra LBB2_65;
or.b64 %rd262, %rd465, %rd99;
and.b64 %rd263, %rd262, -4294967296;
setp.ne.s64 %p26, %rd263, 0;
@%p26 bra LBB2_64;
bra.uni LBB2_63;
LBB2_64:
div.u64 %rd466, %rd465, %rd99;
bra.uni LBB2_65;
LBB2_14:
mov.u64 %rd428, 0;
and.b32 %r128, %r1, -2;
mov.u32 %r127, 0;
mov.u64 %rd431, %rd164;
mov.u64 %rd437, %rd438;
bra.uni LBB2_15;
LBB2_21:
cvt.u32.u64 %r100, %rd23;
cvt.u32.u64 %r101, %rd435;
div.u32 %r102, %r101, %r100;
cvt.u64.u32 %rd436, %r102;
LBB2_23:
mul.lo.s64 %rd354, %rd436, %rd23;
sub.s64 %rd355, %rd435, %rd354;
ld.param.u64 %rd356, [%rd431+-8];
mul.lo.s64 %rd357, %rd355, %rd356;
add.s64 %rd437, %rd357, %rd21;
ld.param.u64 %rd358, [%rd431];
mul.lo.s64 %rd359, %rd355, %rd358;
add.s64 %rd438, %rd359, %rd22;
add.s64 %rd431, %rd431, 48;
setp.ne.s32 %p53, %r128, %r127;
@%p53 bra LBB2_15;
bra.uni LBB2_24;
LBB2_15:
ld.param.u64 %rd17, [%rd431+-40];
add.s32 %r96, %r127, 1;
setp.ge.u32 %p49, %r96, %r1;
mov.u64 %rd435, %rd428;
@%p49 bra LBB2_19;
or.b64 %rd343, %rd436, %rd17;
and.b64 %rd344, %rd343, -4294967296;
setp.ne.s64 %p50, %rd344, 0;
@%p50 bra LBB2_18;
bra.uni LBB2_17;
LBB2_18:
div.u64 %rd435, %rd436, %rd17;
bra.uni LBB2_19;
LBB2_17:
cvt.u32.u64 %r97, %rd17;
cvt.u32.u64 %r98, %rd436;
div.u32 %r99, %r98, %r97;
cvt.u64.u32 %rd435, %r99;
LBB2_19:
mul.lo.s64 %rd346, %rd435, %rd17;
sub.s64 %rd347, %rd436, %rd346;
ld.param.u64 %rd348, [%rd431+-32];
mul.lo.s64 %rd349, %rd347, %rd348;
add.s64 %rd21, %rd349, %rd437;
ld.param.u64 %rd350, [%rd431+-24];
mul.lo.s64 %rd351, %rd347, %rd350;
add.s64 %rd22, %rd351, %rd438;
ld.param.u64 %rd23, [%rd431+-16];
add.s32 %r127, %r127, 2;
setp.ge.u32 %p51, %r127, %r1;
mov.u64 %rd436, %rd428;
@%p51 bra LBB2_23;
or.b64 %rd352, %rd435, %rd23;
and.b64 %rd353, %rd352, -4294967296;
setp.ne.s64 %p52, %rd353, 0;
@%p52 bra LBB2_22;
bra.uni LBB2_21;
LBB2_22:
div.u64 %rd436, %rd435, %rd23;
bra.uni LBB2_23;
LBB2_78:
and.b32 %r134, %r19, -2;
mov.u64 %rd476, %rd164;
mov.u64 %rd482, %rd483;
mov.u32 %r133, %r40;
bra.uni LBB2_79;
LBB2_86:
div.u64 %rd481, %rd480, %rd137;
LBB2_87:
mul.lo.s64 %rd219, %rd481, %rd137;
sub.s64 %rd220, %rd480, %rd219;
ld.param.u64 %rd221, [%rd476+-8];
mul.lo.s64 %rd222, %rd220, %rd221;
add.s64 %rd482, %rd222, %rd135;
ld.param.u64 %rd223, [%rd476];
mul.lo.s64 %rd224, %rd220, %rd223;
add.s64 %rd483, %rd224, %rd136;
add.s64 %rd476, %rd476, 48;
setp.ne.s32 %p14, %r134, %r133;
@%p14 bra LBB2_79;
bra.uni LBB2_88;
LBB2_79:
mov.u64 %rd128, %rd481;
ld.param.u64 %rd131, [%rd476+-40];
add.s32 %r42, %r133, 1;
setp.ge.u32 %p10, %r42, %r19;
mov.u64 %rd481, 0;
mov.u64 %rd480, %rd481;
@%p10 bra LBB2_83;
or.b64 %rd208, %rd128, %rd131;
and.b64 %rd209, %rd208, -4294967296;
setp.ne.s64 %p11, %rd209, 0;
@%p11 bra LBB2_82;
bra.uni LBB2_81;
LBB2_82:
div.u64 %rd480, %rd128, %rd131;
bra.uni LBB2_83;
LBB2_81:
cvt.u32.u64 %r43, %rd131;
cvt.u32.u64 %r44, %rd128;
div.u32 %r45, %r44, %r43;
cvt.u64.u32 %rd480, %r45;
LBB2_83:
mul.lo.s64 %rd211, %rd480, %rd131;
sub.s64 %rd212, %rd128, %rd211;
ld.param.u64 %rd213, [%rd476+-32];
mul.lo.s64 %rd214, %rd212, %rd213;
add.s64 %rd135, %rd214, %rd482;
ld.param.u64 %rd215, [%rd476+-24];
mul.lo.s64 %rd216, %rd212, %rd215;
add.s64 %rd136, %rd216, %rd483;
ld.param.u64 %rd137, [%rd476+-16];
add.s32 %r133, %r133, 2;
setp.ge.u32 %p12, %r133, %r19;
@%p12 bra LBB2_87;
or.b64 %rd217, %rd480, %rd137;
and.b64 %rd218, %rd217, -4294967296;
setp.ne.s64 %p13, %rd218, 0;
@%p13 bra LBB2_86;
cvt.u32.u64 %r46, %rd137;
cvt.u32.u64 %r47, %rd480;
div.u32 %r48, %r47, %r46;
cvt.u64.u32 %rd481, %r48;
bra.uni LBB2_87;
LBB2_36:
and.b32 %r130, %r7, -2;
mov.u32 %r129, 0;
mov.u64 %rd446, %rd164;
mov.u64 %rd452, %rd453;
bra.uni LBB2_37;
LBB2_44:
div.u64 %rd451, %rd450, %rd61;
LBB2_45:
mul.lo.s64 %rd309, %rd451, %rd61;
sub.s64 %rd310, %rd450, %rd309;
ld.param.u64 %rd311, [%rd446+-8];
mul.lo.s64 %rd312, %rd310, %rd311;
add.s64 %rd452, %rd312, %rd59;
ld.param.u64 %rd313, [%rd446];
mul.lo.s64 %rd314, %rd310, %rd313;
add.s64 %rd453, %rd314, %rd60;
add.s64 %rd446, %rd446, 48;
setp.ne.s32 %p40, %r130, %r129;
@%p40 bra LBB2_37;
bra.uni LBB2_46;
LBB2_37:
mov.u64 %rd52, %rd451;
ld.param.u64 %rd55, [%rd446+-40];
add.s32 %r78, %r129, 1;
setp.ge.u32 %p36, %r78, %r7;
mov.u64 %rd451, 0;
mov.u64 %rd450, %rd451;
@%p36 bra LBB2_41;
or.b64 %rd298, %rd52, %rd55;
and.b64 %rd299, %rd298, -4294967296;
setp.ne.s64 %p37, %rd299, 0;
@%p37 bra LBB2_40;
bra.uni LBB2_39;
LBB2_40:
div.u64 %rd450, %rd52, %rd55;
bra.uni LBB2_41;
LBB2_39:
cvt.u32.u64 %r79, %rd55;
cvt.u32.u64 %r80, %rd52;
div.u32 %r81, %r80, %r79;
cvt.u64.u32 %rd450, %r81;
LBB2_41:
mul.lo.s64 %rd301, %rd450, %rd55;
sub.s64 %rd302, %rd52, %rd301;
ld.param.u64 %rd303, [%rd446+-32];
mul.lo.s64 %rd304, %rd302, %rd303;
add.s64 %rd59, %rd304, %rd452;
ld.param.u64 %rd305, [%rd446+-24];
mul.lo.s64 %rd306, %rd302, %rd305;
add.s64 %rd60, %rd306, %rd453;
ld.param.u64 %rd61, [%rd446+-16];
add.s32 %r129, %r129, 2;
setp.ge.u32 %p38, %r129, %r7;
@%p38 bra LBB2_45;
or.b64 %rd307, %rd450, %rd61;
and.b64 %rd308, %rd307, -4294967296;
setp.ne.s64 %p39, %rd308, 0;
@%p39 bra LBB2_44;
cvt.u32.u64 %r82, %rd61;
cvt.u32.u64 %r83, %rd450;
div.u32 %r84, %r83, %r82;
cvt.u64.u32 %rd451, %r84;
bra.uni LBB2_45;
LBB2_100:
and.b32 %r136, %r25, -2;
mov.u32 %r135, 0;
mov.u64 %rd491, %rd164;
mov.u64 %rd497, %rd498;
bra.uni LBB2_101;
LBB2_107:
cvt.u32.u64 %r118, %rd175;
cvt.u32.u64 %r119, %rd495;
div.u32 %r120, %r119, %r118;
cvt.u64.u32 %rd496, %r120;
LBB2_109:
mul.lo.s64 %rd399, %rd496, %rd175;
sub.s64 %rd400, %rd495, %rd399;
ld.param.u64 %rd401, [%rd491+-8];
mul.lo.s64 %rd402, %rd400, %rd401;
add.s64 %rd497, %rd402, %rd173;
ld.param.u64 %rd403, [%rd491];
mul.lo.s64 %rd404, %rd400, %rd403;
add.s64 %rd498, %rd404, %rd174;
add.s64 %rd491, %rd491, 48;
setp.ne.s32 %p66, %r136, %r135;
@%p66 bra LBB2_101;
bra.uni LBB2_110;
LBB2_101:
mov.u64 %rd166, %rd496;
ld.param.u64 %rd169, [%rd491+-40];
add.s32 %r114, %r135, 1;
setp.ge.u32 %p62, %r114, %r25;
mov.u64 %rd496, 0;
mov.u64 %rd495, %rd496;
@%p62 bra LBB2_105;
or.b64 %rd388, %rd166, %rd169;
and.b64 %rd389, %rd388, -4294967296;
setp.ne.s64 %p63, %rd389, 0;
@%p63 bra LBB2_104;
bra.uni LBB2_103;
LBB2_104:
div.u64 %rd495, %rd166, %rd169;
bra.uni LBB2_105;
LBB2_103:
cvt.u32.u64 %r115, %rd169;
cvt.u32.u64 %r116, %rd166;
div.u32 %r117, %r116, %r115;
cvt.u64.u32 %rd495, %r117;
LBB2_105:
mul.lo.s64 %rd391, %rd495, %rd169;
sub.s64 %rd392, %rd166, %rd391;
ld.param.u64 %rd393, [%rd491+-32];
mul.lo.s64 %rd394, %rd392, %rd393;
add.s64 %rd173, %rd394, %rd497;
ld.param.u64 %rd395, [%rd491+-24];
mul.lo.s64 %rd396, %rd392, %rd395;
add.s64 %rd174, %rd396, %rd498;
ld.param.u64 %rd175, [%rd491+-16];
add.s32 %r135, %r135, 2;
setp.ge.u32 %p64, %r135, %r25;
@%p64 bra LBB2_109;
or.b64 %rd397, %rd495, %rd175;
and.b64 %rd398, %rd397, -4294967296;
setp.ne.s64 %p65, %rd398, 0;
@%p65 bra LBB2_108;
bra.uni LBB2_107;
LBB2_108:
div.u64 %rd496, %rd495, %rd175;
bra.uni LBB2_109;
LBB2_69:
cvt.u32.u64 %r68, %rd112;
cvt.u32.u64 %r69, %rd466;
div.u32 %r70, %r69, %r68;
cvt.u64.u32 %rd472, %r70;
LBB2_71:
cvt.u64.u32 %rd111, %r132;
mul.lo.s64 %rd275, %rd472, %rd112;
sub.s64 %rd276, %rd466, %rd275;
mul.lo.s64 %rd277, %rd111, 24;
add.s64 %rd278, %rd1, %rd277;
ld.param.u64 %rd279, [%rd278+64];
mul.lo.s64 %rd280, %rd276, %rd279;
add.s64 %rd467, %rd280, %rd467;
ld.param.u64 %rd281, [%rd278+72];
mul.lo.s64 %rd282, %rd276, %rd281;
add.s64 %rd468, %rd282, %rd468;
LBB2_72:
shl.b64 %rd285, %rd429, 2;
ld.param.u64 %rd286, [%rd1];
ld.param.v2.u32 {%r71, %r72}, [%rd1+48];
setp.eq.s32 %p31, %r71, 0;
selp.b64 %rd287, %rd467, %rd285, %p31;
add.s64 %rd288, %rd287, %rd286;
ld.param.u64 %rd289, [%rd1+8];
setp.eq.s32 %p32, %r72, 0;
selp.b64 %rd290, %rd468, %rd285, %p32;
add.s64 %rd284, %rd290, %rd289;
ld.global.cs.u32 %rd283, [%rd284];
st.global.u32 [%rd288], %rd283;
bra.uni LBB2_117;
LBB2_27:
cvt.u32.u64 %r104, %rd36;
cvt.u32.u64 %r105, %rd436;
div.u32 %r106, %r105, %r104;
cvt.u64.u32 %rd442, %r106;
LBB2_29:
cvt.u64.u32 %rd35, %r128;
mul.lo.s64 %rd365, %rd442, %rd36;
sub.s64 %rd366, %rd436, %rd365;
mul.lo.s64 %rd367, %rd35, 24;
add.s64 %rd368, %rd1, %rd367;
ld.param.u64 %rd369, [%rd368+64];
mul.lo.s64 %rd370, %rd366, %rd369;
add.s64 %rd437, %rd370, %rd437;
ld.param.u64 %rd371, [%rd368+72];
mul.lo.s64 %rd372, %rd366, %rd371;
add.s64 %rd438, %rd372, %rd438;
LBB2_30:
shl.b64 %rd376, %rd429, 4;
ld.param.u64 %rd377, [%rd1];
ld.param.v2.u32 {%r107, %r108}, [%rd1+48];
setp.eq.s32 %p57, %r107, 0;
selp.b64 %rd378, %rd437, %rd376, %p57;
add.s64 %rd379, %rd378, %rd377;
ld.param.u64 %rd380, [%rd1+8];
setp.eq.s32 %p58, %r108, 0;
selp.b64 %rd381, %rd438, %rd376, %p58;
add.s64 %rd375, %rd381, %rd380;
ld.global.cs.v2.u64 {%rd373, %rd374}, [%rd375];
st.global.v2.u64 [%rd379], {%rd373, %rd374};
bra.uni LBB2_117;
LBB2_91:
cvt.u32.u64 %r50, %rd150;
cvt.u32.u64 %r51, %rd481;
div.u32 %r52, %r51, %r50;
cvt.u64.u32 %rd487, %r52;
LBB2_93:
cvt.u64.u32 %rd149, %r134;
mul.lo.s64 %rd230, %rd487, %rd150;
sub.s64 %rd231, %rd481, %rd230;
mul.lo.s64 %rd232, %rd149, 24;
add.s64 %rd233, %rd1, %rd232;
ld.param.u64 %rd234, [%rd233+64];
mul.lo.s64 %rd235, %rd231, %rd234;
add.s64 %rd482, %rd235, %rd482;
ld.param.u64 %rd236, [%rd233+72];
mul.lo.s64 %rd237, %rd231, %rd236;
add.s64 %rd483, %rd237, %rd483;
LBB2_94:
shl.b64 %rd240, %rd429, 1;
ld.param.u64 %rd241, [%rd1];
ld.param.v2.u32 {%r53, %r54}, [%rd1+48];
setp.eq.s32 %p18, %r53, 0;
selp.b64 %rd242, %rd482, %rd240, %p18;
add.s64 %rd243, %rd242, %rd241;
ld.param.u64 %rd244, [%rd1+8];
setp.eq.s32 %p19, %r54, 0;
selp.b64 %rd245, %rd483, %rd240, %p19;
add.s64 %rd239, %rd245, %rd244;
ld.global.cs.u16 %rd238, [%rd239];
st.global.u16 [%rd243], %rd238;
bra.uni LBB2_117;
LBB2_49:
cvt.u32.u64 %r86, %rd74;
cvt.u32.u64 %r87, %rd451;
div.u32 %r88, %r87, %r86;
cvt.u64.u32 %rd457, %r88;
LBB2_51:
cvt.u64.u32 %rd73, %r130;
mul.lo.s64 %rd320, %rd457, %rd74;
sub.s64 %rd321, %rd451, %rd320;
mul.lo.s64 %rd322, %rd73, 24;
add.s64 %rd323, %rd1, %rd322;
ld.param.u64 %rd324, [%rd323+64];
mul.lo.s64 %rd325, %rd321, %rd324;
add.s64 %rd452, %rd325, %rd452;
ld.param.u64 %rd326, [%rd323+72];
mul.lo.s64 %rd327, %rd321, %rd326;
add.s64 %rd453, %rd327, %rd453;
LBB2_52:
shl.b64 %rd330, %rd429, 3;
ld.param.u64 %rd331, [%rd1];
ld.param.v2.u32 {%r89, %r90}, [%rd1+48];
setp.eq.s32 %p44, %r89, 0;
selp.b64 %rd332, %rd452, %rd330, %p44;
add.s64 %rd333, %rd332, %rd331;
ld.param.u64 %rd334, [%rd1+8];
setp.eq.s32 %p45, %r90, 0;
selp.b64 %rd335, %rd453, %rd330, %p45;
add.s64 %rd329, %rd335, %rd334;
ld.global.cs.u64 %rd328, [%rd329];
st.global.u64 [%rd333], %rd328;
bra.uni LBB2_117;
LBB2_118:
ret;
}
)ptx";

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
