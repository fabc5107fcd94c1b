#pragma once

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: 696bc655ef6018e15e29f629a436a21b

namespace gpuferry::detail::kernel {

inline constexpr const char* ptx = R"ptx(
.version 4.0
.target sm_50
.address_size 64
.visible .entry gpuferry_copy_table(
.param .align 8 .b8 gpuferry_copy_table_param_0[16]
)
{
.reg .pred %p<40>;
.reg .b16 %rs<12>;
.reg .b32 %r<55>;
.reg .b64 %rd<193>;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd123, %r22, 256;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd124, %r23;
add.s64 %rd2, %rd123, %rd124;
ld.param.v2.u32 {%r24, %r1}, [gpuferry_copy_table_param_0+8];
shr.u64 %rd3, %rd2, %r1;
cvt.u64.u32 %rd125, %r24;
setp.ge.u64 %p1, %rd3, %rd125;
@%p1 bra LBB0_67;
mov.b64 %rd122, gpuferry_copy_table_param_0;
mov.u64 %rd1, %rd122;
ld.param.u64 %rd126, [%rd1];
shl.b64 %rd127, %rd3, 4;
add.s64 %rd128, %rd126, %rd127;
ld.global.v2.u64 {%rd4, %rd129}, [%rd128];
cvt.u32.u64 %r25, %rd2;
mov.u32 %r26, 1;
shl.b32 %r2, %r26, %r1;
add.s32 %r27, %r2, -1;
and.b32 %r3, %r27, %r25;
and.b64 %rd5, %rd4, 144115188075855871;
and.b64 %rd6, %rd129, 144115188075855871;
shr.u64 %rd130, %rd4, 57;
shr.u64 %rd131, %rd129, 50;
and.b64 %rd132, %rd131, 16256;
or.b64 %rd133, %rd132, %rd130;
cvt.u32.u64 %r4, %rd133;
add.s32 %r28, %r4, 1;
or.b64 %rd134, %rd6, %rd5;
cvt.u64.u32 %rd7, %r28;
or.b64 %rd8, %rd134, %rd7;
and.b64 %rd135, %rd8, 15;
setp.ne.s64 %p2, %rd135, 0;
@%p2 bra LBB0_17;
bra.uni LBB0_2;
LBB0_17:
and.b64 %rd136, %rd8, 3;
setp.ne.s64 %p3, %rd136, 0;
@%p3 bra LBB0_33;
bra.uni LBB0_18;
LBB0_33:
setp.gt.u32 %p4, %r4, 14;
@%p4 bra LBB0_49;
setp.gt.u32 %p16, %r3, %r4;
@%p16 bra LBB0_67;
cvt.u64.u32 %rd71, %r2;
cvt.u64.u32 %rd191, %r3;
shl.b64 %rd73, %rd71, 1;
add.s64 %rd74, %rd73, %rd5;
add.s64 %rd75, %rd73, %rd6;
mul.lo.s64 %rd76, %rd71, 3;
add.s64 %rd77, %rd76, %rd5;
add.s64 %rd78, %rd76, %rd6;
add.s64 %rd79, %rd71, %rd6;
add.s64 %rd80, %rd71, %rd5;
bra.uni LBB0_36;
LBB0_48:
add.s64 %rd84, %rd82, %rd71;
add.s64 %rd87, %rd84, %rd71;
add.s64 %rd191, %rd87, %rd71;
setp.lt.u64 %p23, %rd191, %rd7;
@%p23 bra LBB0_36;
bra.uni LBB0_67;
LBB0_36:
add.s64 %rd177, %rd6, %rd191;
ld.global.u8 %rs1, [%rd177];
add.s64 %rd82, %rd191, %rd71;
setp.ge.u64 %p17, %rd82, %rd7;
mov.u16 %rs9, %rs1;
@%p17 bra LBB0_38;
add.s64 %rd83, %rd79, %rd191;
ld.global.u8 %rs9, [%rd83];
LBB0_38:
add.s64 %rd85, %rd73, %rd191;
setp.ge.u64 %p18, %rd85, %rd7;
mov.u16 %rs10, %rs1;
@%p18 bra LBB0_40;
add.s64 %rd86, %rd75, %rd191;
ld.global.u8 %rs10, [%rd86];
LBB0_40:
add.s64 %rd88, %rd76, %rd191;
setp.ge.u64 %p19, %rd88, %rd7;
mov.u16 %rs11, %rs1;
@%p19 bra LBB0_42;
add.s64 %rd89, %rd78, %rd191;
ld.global.u8 %rs11, [%rd89];
LBB0_42:
add.s64 %rd178, %rd5, %rd191;
st.global.u8 [%rd178], %rs1;
@%p17 bra LBB0_44;
add.s64 %rd90, %rd80, %rd191;
st.global.u8 [%rd90], %rs9;
LBB0_44:
@%p18 bra LBB0_46;
add.s64 %rd91, %rd74, %rd191;
st.global.u8 [%rd91], %rs10;
LBB0_46:
@%p19 bra LBB0_48;
add.s64 %rd92, %rd77, %rd191;
st.global.u8 [%rd92], %rs11;
bra.uni LBB0_48;
LBB0_2:
mul.wide.u32 %rd183, %r3, 16;
setp.ge.u64 %p32, %rd183, %rd7;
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
add.s64 %rd29, %rd23, %rd10;
add.s64 %rd36, %rd29, %rd10;
add.s64 %rd183, %rd36, %rd10;
setp.lt.u64 %p39, %rd183, %rd7;
@%p39 bra LBB0_4;
bra.uni LBB0_67;
LBB0_4:
add.s64 %rd181, %rd6, %rd183;
ld.global.v2.u64 {%rd21, %rd22}, [%rd181];
add.s64 %rd23, %rd183, %rd10;
setp.ge.u64 %p33, %rd23, %rd7;
mov.u64 %rd184, %rd21;
mov.u64 %rd185, %rd22;
@%p33 bra LBB0_6;
add.s64 %rd24, %rd18, %rd183;
ld.global.v2.u64 {%rd184, %rd185}, [%rd24];
LBB0_6:
add.s64 %rd30, %rd12, %rd183;
setp.ge.u64 %p34, %rd30, %rd7;
mov.u64 %rd186, %rd21;
mov.u64 %rd187, %rd22;
@%p34 bra LBB0_8;
add.s64 %rd31, %rd14, %rd183;
ld.global.v2.u64 {%rd186, %rd187}, [%rd31];
LBB0_8:
add.s64 %rd37, %rd15, %rd183;
setp.ge.u64 %p35, %rd37, %rd7;
mov.u64 %rd188, %rd21;
mov.u64 %rd189, %rd22;
@%p35 bra LBB0_10;
add.s64 %rd38, %rd17, %rd183;
ld.global.v2.u64 {%rd188, %rd189}, [%rd38];
LBB0_10:
add.s64 %rd182, %rd5, %rd183;
st.global.v2.u64 [%rd182], {%rd21, %rd22};
@%p33 bra LBB0_12;
add.s64 %rd43, %rd19, %rd183;
st.global.v2.u64 [%rd43], {%rd184, %rd185};
LBB0_12:
@%p34 bra LBB0_14;
add.s64 %rd44, %rd13, %rd183;
st.global.v2.u64 [%rd44], {%rd186, %rd187};
LBB0_14:
@%p35 bra LBB0_16;
add.s64 %rd45, %rd16, %rd183;
st.global.v2.u64 [%rd45], {%rd188, %rd189};
bra.uni LBB0_16;
LBB0_18:
mul.wide.u32 %rd190, %r3, 4;
setp.ge.u64 %p24, %rd190, %rd7;
@%p24 bra LBB0_67;
cvt.u64.u32 %rd47, %r2;
mul.wide.u32 %rd48, %r2, 4;
shl.b64 %rd50, %rd47, 3;
add.s64 %rd51, %rd50, %rd5;
add.s64 %rd52, %rd50, %rd6;
mul.lo.s64 %rd53, %rd47, 12;
add.s64 %rd54, %rd53, %rd5;
add.s64 %rd55, %rd53, %rd6;
add.s64 %rd56, %rd48, %rd6;
add.s64 %rd57, %rd48, %rd5;
bra.uni LBB0_20;
LBB0_32:
add.s64 %rd61, %rd59, %rd48;
add.s64 %rd64, %rd61, %rd48;
add.s64 %rd190, %rd64, %rd48;
setp.lt.u64 %p31, %rd190, %rd7;
@%p31 bra LBB0_20;
bra.uni LBB0_67;
LBB0_20:
add.s64 %rd179, %rd6, %rd190;
ld.global.u32 %r5, [%rd179];
add.s64 %rd59, %rd190, %rd48;
setp.ge.u64 %p25, %rd59, %rd7;
mov.u32 %r48, %r5;
@%p25 bra LBB0_22;
add.s64 %rd60, %rd56, %rd190;
ld.global.u32 %r48, [%rd60];
LBB0_22:
add.s64 %rd62, %rd50, %rd190;
setp.ge.u64 %p26, %rd62, %rd7;
mov.u32 %r49, %r5;
@%p26 bra LBB0_24;
add.s64 %rd63, %rd52, %rd190;
ld.global.u32 %r49, [%rd63];
LBB0_24:
add.s64 %rd65, %rd53, %rd190;
setp.ge.u64 %p27, %rd65, %rd7;
mov.u32 %r50, %r5;
@%p27 bra LBB0_26;
add.s64 %rd66, %rd55, %rd190;
ld.global.u32 %r50, [%rd66];
LBB0_26:
add.s64 %rd180, %rd5, %rd190;
st.global.u32 [%rd180], %r5;
@%p25 bra LBB0_28;
add.s64 %rd67, %rd57, %rd190;
st.global.u32 [%rd67], %r48;
LBB0_28:
@%p26 bra LBB0_30;
add.s64 %rd68, %rd51, %rd190;
st.global.u32 [%rd68], %r49;
LBB0_30:
@%p27 bra LBB0_32;
add.s64 %rd69, %rd54, %rd190;
st.global.u32 [%rd69], %r50;
bra.uni LBB0_32;
LBB0_49:
cvt.u32.u64 %r29, %rd4;
neg.s32 %r30, %r29;
and.b32 %r31, %r30, 3;
or.b32 %r32, %r31, 4;
sub.s32 %r33, %r4, %r32;
add.s32 %r34, %r33, -3;
and.b32 %r35, %r34, -4;
cvt.u64.u32 %rd94, %r32;
mul.wide.u32 %rd99, %r3, 4;
cvt.u64.u32 %rd100, %r35;
setp.ge.u64 %p5, %rd99, %rd100;
@%p5 bra LBB0_64;
add.s64 %rd137, %rd6, %rd94;
and.b64 %rd95, %rd137, 3;
and.b64 %rd96, %rd137, 288230376151711740;
cvt.u64.u32 %rd97, %r2;
mul.wide.u32 %rd98, %r2, 4;
cvt.u32.u64 %r36, %rd95;
shl.b32 %r37, %r36, 3;
cvt.u64.u32 %rd101, %r37;
add.s64 %rd139, %rd99, %rd94;
add.s64 %rd102, %rd139, %rd5;
shl.b64 %rd103, %rd97, 4;
shl.b64 %rd140, %rd97, 3;
add.s64 %rd104, %rd140, %rd99;
add.s64 %rd141, %rd104, %rd94;
add.s64 %rd105, %rd141, %rd5;
add.s64 %rd142, %rd141, %rd6;
sub.s64 %rd106, %rd142, %rd95;
mul.lo.s64 %rd143, %rd97, 12;
add.s64 %rd107, %rd143, %rd99;
add.s64 %rd144, %rd107, %rd94;
add.s64 %rd108, %rd144, %rd5;
add.s64 %rd145, %rd144, %rd6;
sub.s64 %rd109, %rd145, %rd95;
add.s64 %rd110, %rd99, %rd98;
add.s64 %rd146, %rd110, %rd94;
add.s64 %rd147, %rd146, %rd6;
sub.s64 %rd111, %rd147, %rd95;
add.s64 %rd112, %rd146, %rd5;
add.s64 %rd113, %rd99, %rd96;
mov.u64 %rd192, 0;
cvt.u32.u64 %r38, %rd101;
bra.uni LBB0_51;
LBB0_63:
add.s64 %rd192, %rd192, %rd103;
add.s64 %rd173, %rd99, %rd192;
setp.lt.u64 %p12, %rd173, %rd100;
@%p12 bra LBB0_51;
bra.uni LBB0_64;
LBB0_51:
add.s64 %rd148, %rd113, %rd192;
ld.global.u32 %rd149, [%rd148];
ld.global.u32 %rd150, [%rd148+4];
shl.b64 %rd151, %rd150, 32;
or.b64 %rd152, %rd151, %rd149;
shr.u64 %rd153, %rd152, %r38;
cvt.u32.u64 %r12, %rd153;
add.s64 %rd115, %rd110, %rd192;
setp.ge.u64 %p6, %rd115, %rd100;
mov.u32 %r51, %r12;
@%p6 bra LBB0_53;
add.s64 %rd154, %rd111, %rd192;
ld.global.u32 %rd155, [%rd154];
ld.global.u32 %rd156, [%rd154+4];
shl.b64 %rd157, %rd156, 32;
or.b64 %rd158, %rd157, %rd155;
shr.u64 %rd159, %rd158, %r38;
cvt.u32.u64 %r51, %rd159;
LBB0_53:
add.s64 %rd116, %rd104, %rd192;
setp.ge.u64 %p7, %rd116, %rd100;
mov.u32 %r52, %r12;
@%p7 bra LBB0_55;
add.s64 %rd160, %rd106, %rd192;
ld.global.u32 %rd161, [%rd160];
ld.global.u32 %rd162, [%rd160+4];
shl.b64 %rd163, %rd162, 32;
or.b64 %rd164, %rd163, %rd161;
shr.u64 %rd165, %rd164, %r38;
cvt.u32.u64 %r52, %rd165;
LBB0_55:
add.s64 %rd117, %rd107, %rd192;
setp.ge.u64 %p8, %rd117, %rd100;
mov.u32 %r53, %r12;
@%p8 bra LBB0_57;
add.s64 %rd166, %rd109, %rd192;
ld.global.u32 %rd167, [%rd166];
ld.global.u32 %rd168, [%rd166+4];
shl.b64 %rd169, %rd168, 32;
or.b64 %rd170, %rd169, %rd167;
shr.u64 %rd171, %rd170, %r38;
cvt.u32.u64 %r53, %rd171;
LBB0_57:
add.s64 %rd172, %rd102, %rd192;
st.global.u32 [%rd172], %r12;
@%p6 bra LBB0_59;
add.s64 %rd118, %rd112, %rd192;
st.global.u32 [%rd118], %r51;
LBB0_59:
@%p7 bra LBB0_61;
add.s64 %rd119, %rd105, %rd192;
st.global.u32 [%rd119], %r52;
LBB0_61:
@%p8 bra LBB0_63;
add.s64 %rd120, %rd108, %rd192;
st.global.u32 [%rd120], %r53;
bra.uni LBB0_63;
LBB0_64:
cvt.u32.u64 %r42, %rd100;
cvt.u32.u64 %r43, %rd7;
sub.s32 %r19, %r43, %r42;
setp.le.u32 %p13, %r19, %r3;
@%p13 bra LBB0_67;
cvt.u32.u64 %r45, %rd94;
LBB0_66:
setp.lt.u32 %p14, %r3, %r45;
selp.b32 %r46, 0, %r42, %p14;
add.s32 %r47, %r46, %r3;
cvt.u64.u32 %rd174, %r47;
add.s64 %rd175, %rd5, %rd174;
add.s64 %rd176, %rd6, %rd174;
ld.global.u8 %rs8, [%rd176];
st.global.u8 [%rd175], %rs8;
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
.reg .b16 %rs<12>;
.reg .b32 %r<55>;
.reg .b64 %rd<192>;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd123, %r22, 256;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd124, %r23;
add.s64 %rd2, %rd123, %rd124;
ld.param.v2.u32 {%r24, %r1}, [gpuferry_copy_inline_param_0];
shr.u64 %rd3, %rd2, %r1;
cvt.u64.u32 %rd125, %r24;
setp.ge.u64 %p1, %rd3, %rd125;
@%p1 bra LBB1_67;
mov.b64 %rd122, gpuferry_copy_inline_param_0;
mov.u64 %rd1, %rd122;
shl.b64 %rd126, %rd3, 4;
add.s64 %rd127, %rd1, %rd126;
ld.param.v2.u64 {%rd4, %rd128}, [%rd127+16];
cvt.u32.u64 %r25, %rd2;
mov.u32 %r26, 1;
shl.b32 %r2, %r26, %r1;
add.s32 %r27, %r2, -1;
and.b32 %r3, %r27, %r25;
and.b64 %rd5, %rd4, 144115188075855871;
and.b64 %rd6, %rd128, 144115188075855871;
shr.u64 %rd129, %rd4, 57;
shr.u64 %rd130, %rd128, 50;
and.b64 %rd131, %rd130, 16256;
or.b64 %rd132, %rd131, %rd129;
cvt.u32.u64 %r4, %rd132;
add.s32 %r28, %r4, 1;
or.b64 %rd133, %rd6, %rd5;
cvt.u64.u32 %rd7, %r28;
or.b64 %rd8, %rd133, %rd7;
and.b64 %rd134, %rd8, 15;
setp.ne.s64 %p2, %rd134, 0;
@%p2 bra LBB1_17;
bra.uni LBB1_2;
LBB1_17:
and.b64 %rd135, %rd8, 3;
setp.ne.s64 %p3, %rd135, 0;
@%p3 bra LBB1_33;
bra.uni LBB1_18;
LBB1_33:
setp.gt.u32 %p4, %r4, 14;
@%p4 bra LBB1_49;
setp.gt.u32 %p16, %r3, %r4;
@%p16 bra LBB1_67;
cvt.u64.u32 %rd71, %r2;
cvt.u64.u32 %rd190, %r3;
shl.b64 %rd73, %rd71, 1;
add.s64 %rd74, %rd73, %rd5;
add.s64 %rd75, %rd73, %rd6;
mul.lo.s64 %rd76, %rd71, 3;
add.s64 %rd77, %rd76, %rd5;
add.s64 %rd78, %rd76, %rd6;
add.s64 %rd79, %rd71, %rd6;
add.s64 %rd80, %rd71, %rd5;
bra.uni LBB1_36;
LBB1_48:
add.s64 %rd84, %rd82, %rd71;
add.s64 %rd87, %rd84, %rd71;
add.s64 %rd190, %rd87, %rd71;
setp.lt.u64 %p23, %rd190, %rd7;
@%p23 bra LBB1_36;
bra.uni LBB1_67;
LBB1_36:
add.s64 %rd176, %rd6, %rd190;
ld.global.u8 %rs1, [%rd176];
add.s64 %rd82, %rd190, %rd71;
setp.ge.u64 %p17, %rd82, %rd7;
mov.u16 %rs9, %rs1;
@%p17 bra LBB1_38;
add.s64 %rd83, %rd79, %rd190;
ld.global.u8 %rs9, [%rd83];
LBB1_38:
add.s64 %rd85, %rd73, %rd190;
setp.ge.u64 %p18, %rd85, %rd7;
mov.u16 %rs10, %rs1;
@%p18 bra LBB1_40;
add.s64 %rd86, %rd75, %rd190;
ld.global.u8 %rs10, [%rd86];
LBB1_40:
add.s64 %rd88, %rd76, %rd190;
setp.ge.u64 %p19, %rd88, %rd7;
mov.u16 %rs11, %rs1;
@%p19 bra LBB1_42;
add.s64 %rd89, %rd78, %rd190;
ld.global.u8 %rs11, [%rd89];
LBB1_42:
add.s64 %rd177, %rd5, %rd190;
st.global.u8 [%rd177], %rs1;
@%p17 bra LBB1_44;
add.s64 %rd90, %rd80, %rd190;
st.global.u8 [%rd90], %rs9;
LBB1_44:
@%p18 bra LBB1_46;
add.s64 %rd91, %rd74, %rd190;
st.global.u8 [%rd91], %rs10;
LBB1_46:
@%p19 bra LBB1_48;
add.s64 %rd92, %rd77, %rd190;
st.global.u8 [%rd92], %rs11;
bra.uni LBB1_48;
LBB1_2:
mul.wide.u32 %rd182, %r3, 16;
setp.ge.u64 %p32, %rd182, %rd7;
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
add.s64 %rd29, %rd23, %rd10;
add.s64 %rd36, %rd29, %rd10;
add.s64 %rd182, %rd36, %rd10;
setp.lt.u64 %p39, %rd182, %rd7;
@%p39 bra LBB1_4;
bra.uni LBB1_67;
LBB1_4:
add.s64 %rd180, %rd6, %rd182;
ld.global.v2.u64 {%rd21, %rd22}, [%rd180];
add.s64 %rd23, %rd182, %rd10;
setp.ge.u64 %p33, %rd23, %rd7;
mov.u64 %rd183, %rd21;
mov.u64 %rd184, %rd22;
@%p33 bra LBB1_6;
add.s64 %rd24, %rd18, %rd182;
ld.global.v2.u64 {%rd183, %rd184}, [%rd24];
LBB1_6:
add.s64 %rd30, %rd12, %rd182;
setp.ge.u64 %p34, %rd30, %rd7;
mov.u64 %rd185, %rd21;
mov.u64 %rd186, %rd22;
@%p34 bra LBB1_8;
add.s64 %rd31, %rd14, %rd182;
ld.global.v2.u64 {%rd185, %rd186}, [%rd31];
LBB1_8:
add.s64 %rd37, %rd15, %rd182;
setp.ge.u64 %p35, %rd37, %rd7;
mov.u64 %rd187, %rd21;
mov.u64 %rd188, %rd22;
@%p35 bra LBB1_10;
add.s64 %rd38, %rd17, %rd182;
ld.global.v2.u64 {%rd187, %rd188}, [%rd38];
LBB1_10:
add.s64 %rd181, %rd5, %rd182;
st.global.v2.u64 [%rd181], {%rd21, %rd22};
@%p33 bra LBB1_12;
add.s64 %rd43, %rd19, %rd182;
st.global.v2.u64 [%rd43], {%rd183, %rd184};
LBB1_12:
@%p34 bra LBB1_14;
add.s64 %rd44, %rd13, %rd182;
st.global.v2.u64 [%rd44], {%rd185, %rd186};
LBB1_14:
@%p35 bra LBB1_16;
add.s64 %rd45, %rd16, %rd182;
st.global.v2.u64 [%rd45], {%rd187, %rd188};
bra.uni LBB1_16;
LBB1_18:
mul.wide.u32 %rd189, %r3, 4;
setp.ge.u64 %p24, %rd189, %rd7;
@%p24 bra LBB1_67;
cvt.u64.u32 %rd47, %r2;
mul.wide.u32 %rd48, %r2, 4;
shl.b64 %rd50, %rd47, 3;
add.s64 %rd51, %rd50, %rd5;
add.s64 %rd52, %rd50, %rd6;
mul.lo.s64 %rd53, %rd47, 12;
add.s64 %rd54, %rd53, %rd5;
add.s64 %rd55, %rd53, %rd6;
add.s64 %rd56, %rd48, %rd6;
add.s64 %rd57, %rd48, %rd5;
bra.uni LBB1_20;
LBB1_32:
add.s64 %rd61, %rd59, %rd48;
add.s64 %rd64, %rd61, %rd48;
add.s64 %rd189, %rd64, %rd48;
setp.lt.u64 %p31, %rd189, %rd7;
@%p31 bra LBB1_20;
bra.uni LBB1_67;
LBB1_20:
add.s64 %rd178, %rd6, %rd189;
ld.global.u32 %r5, [%rd178];
add.s64 %rd59, %rd189, %rd48;
setp.ge.u64 %p25, %rd59, %rd7;
mov.u32 %r48, %r5;
@%p25 bra LBB1_22;
add.s64 %rd60, %rd56, %rd189;
ld.global.u32 %r48, [%rd60];
LBB1_22:
add.s64 %rd62, %rd50, %rd189;
setp.ge.u64 %p26, %rd62, %rd7;
mov.u32 %r49, %r5;
@%p26 bra LBB1_24;
add.s64 %rd63, %rd52, %rd189;
ld.global.u32 %r49, [%rd63];
LBB1_24:
add.s64 %rd65, %rd53, %rd189;
setp.ge.u64 %p27, %rd65, %rd7;
mov.u32 %r50, %r5;
@%p27 bra LBB1_26;
add.s64 %rd66, %rd55, %rd189;
ld.global.u32 %r50, [%rd66];
LBB1_26:
add.s64 %rd179, %rd5, %rd189;
st.global.u32 [%rd179], %r5;
@%p25 bra LBB1_28;
add.s64 %rd67, %rd57, %rd189;
st.global.u32 [%rd67], %r48;
LBB1_28:
@%p26 bra LBB1_30;
add.s64 %rd68, %rd51, %rd189;
st.global.u32 [%rd68], %r49;
LBB1_30:
@%p27 bra LBB1_32;
add.s64 %rd69, %rd54, %rd189;
st.global.u32 [%rd69], %r50;
bra.uni LBB1_32;
LBB1_49:
cvt.u32.u64 %r29, %rd4;
neg.s32 %r30, %r29;
and.b32 %r31, %r30, 3;
or.b32 %r32, %r31, 4;
sub.s32 %r33, %r4, %r32;
add.s32 %r34, %r33, -3;
and.b32 %r35, %r34, -4;
cvt.u64.u32 %rd94, %r32;
mul.wide.u32 %rd99, %r3, 4;
cvt.u64.u32 %rd100, %r35;
setp.ge.u64 %p5, %rd99, %rd100;
@%p5 bra LBB1_64;
add.s64 %rd136, %rd6, %rd94;
and.b64 %rd95, %rd136, 3;
and.b64 %rd96, %rd136, 288230376151711740;
cvt.u64.u32 %rd97, %r2;
mul.wide.u32 %rd98, %r2, 4;
cvt.u32.u64 %r36, %rd95;
shl.b32 %r37, %r36, 3;
cvt.u64.u32 %rd101, %r37;
add.s64 %rd138, %rd99, %rd94;
add.s64 %rd102, %rd138, %rd5;
shl.b64 %rd103, %rd97, 4;
shl.b64 %rd139, %rd97, 3;
add.s64 %rd104, %rd139, %rd99;
add.s64 %rd140, %rd104, %rd94;
add.s64 %rd105, %rd140, %rd5;
add.s64 %rd141, %rd140, %rd6;
sub.s64 %rd106, %rd141, %rd95;
mul.lo.s64 %rd142, %rd97, 12;
add.s64 %rd107, %rd142, %rd99;
add.s64 %rd143, %rd107, %rd94;
add.s64 %rd108, %rd143, %rd5;
add.s64 %rd144, %rd143, %rd6;
sub.s64 %rd109, %rd144, %rd95;
add.s64 %rd110, %rd99, %rd98;
add.s64 %rd145, %rd110, %rd94;
add.s64 %rd146, %rd145, %rd6;
sub.s64 %rd111, %rd146, %rd95;
add.s64 %rd112, %rd145, %rd5;
add.s64 %rd113, %rd99, %rd96;
mov.u64 %rd191, 0;
cvt.u32.u64 %r38, %rd101;
bra.uni LBB1_51;
LBB1_63:
add.s64 %rd191, %rd191, %rd103;
add.s64 %rd172, %rd99, %rd191;
setp.lt.u64 %p12, %rd172, %rd100;
@%p12 bra LBB1_51;
bra.uni LBB1_64;
LBB1_51:
add.s64 %rd147, %rd113, %rd191;
ld.global.u32 %rd148, [%rd147];
ld.global.u32 %rd149, [%rd147+4];
shl.b64 %rd150, %rd149, 32;
or.b64 %rd151, %rd150, %rd148;
shr.u64 %rd152, %rd151, %r38;
cvt.u32.u64 %r12, %rd152;
add.s64 %rd115, %rd110, %rd191;
setp.ge.u64 %p6, %rd115, %rd100;
mov.u32 %r51, %r12;
@%p6 bra LBB1_53;
add.s64 %rd153, %rd111, %rd191;
ld.global.u32 %rd154, [%rd153];
ld.global.u32 %rd155, [%rd153+4];
shl.b64 %rd156, %rd155, 32;
or.b64 %rd157, %rd156, %rd154;
shr.u64 %rd158, %rd157, %r38;
cvt.u32.u64 %r51, %rd158;
LBB1_53:
add.s64 %rd116, %rd104, %rd191;
setp.ge.u64 %p7, %rd116, %rd100;
mov.u32 %r52, %r12;
@%p7 bra LBB1_55;
add.s64 %rd159, %rd106, %rd191;
ld.global.u32 %rd160, [%rd159];
ld.global.u32 %rd161, [%rd159+4];
shl.b64 %rd162, %rd161, 32;
or.b64 %rd163, %rd162, %rd160;
shr.u64 %rd164, %rd163, %r38;
cvt.u32.u64 %r52, %rd164;
LBB1_55:
add.s64 %rd117, %rd107, %rd191;
setp.ge.u64 %p8, %rd117, %rd100;
mov.u32 %r53, %r12;
@%p8 bra LBB1_57;
add.s64 %rd165, %rd109, %rd191;
ld.global.u32 %rd166, [%rd165];
ld.global.u32 %rd167, [%rd165+4];
shl.b64 %rd168, %rd167, 32;
or.b64 %rd169, %rd168, %rd166;
shr.u64 %rd170, %rd169, %r38;
cvt.u32.u64 %r53, %rd170;
LBB1_57:
add.s64 %rd171, %rd102, %rd191;
st.global.u32 [%rd171], %r12;
@%p6 bra LBB1_59;
add.s64 %rd118, %rd112, %rd191;
st.global.u32 [%rd118], %r51;
LBB1_59:
@%p7 bra LBB1_61;
add.s64 %rd119, %rd105, %rd191;
st.global.u32 [%rd119], %r52;
LBB1_61:
@%p8 bra LBB1_63;
add.s64 %rd120, %rd108, %rd191;
st.global.u32 [%rd120], %r53;
bra.uni LBB1_63;
LBB1_64:
cvt.u32.u64 %r42, %rd100;
cvt.u32.u64 %r43, %rd7;
sub.s32 %r19, %r43, %r42;
setp.le.u32 %p13, %r19, %r3;
@%p13 bra LBB1_67;
cvt.u32.u64 %r45, %rd94;
LBB1_66:
setp.lt.u32 %p14, %r3, %r45;
selp.b32 %r46, 0, %r42, %p14;
add.s32 %r47, %r46, %r3;
cvt.u64.u32 %rd173, %r47;
add.s64 %rd174, %rd5, %rd173;
add.s64 %rd175, %rd6, %rd173;
ld.global.u8 %rs8, [%rd175];
st.global.u8 [%rd174], %rs8;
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
.reg .b16 %rs<3>;
.reg .b32 %r<138>;
.reg .b64 %rd<502>;
mov.u32 %r31, %ctaid.x;
mul.wide.u32 %rd198, %r31, 256;
mov.u32 %r32, %tid.x;
cvt.u64.u32 %rd199, %r32;
add.s64 %rd426, %rd198, %rd199;
ld.param.u64 %rd200, [gpuferry_copy_box_param_0+24];
setp.le.u64 %p1, %rd200, %rd426;
@%p1 bra LBB2_118;
mov.b64 %rd197, gpuferry_copy_box_param_0;
mov.u64 %rd1, %rd197;
mov.u32 %r33, %nctaid.x;
mul.wide.u32 %rd3, %r33, 256;
add.s64 %rd164, %rd1, 96;
mov.u32 %r40, 0;
bra.uni LBB2_2;
LBB2_113:
cvt.u32.u64 %r123, %rd188;
cvt.u32.u64 %r124, %rd493;
div.u32 %r125, %r124, %r123;
cvt.u64.u32 %rd499, %r125;
LBB2_115:
cvt.u64.u32 %rd187, %r137;
mul.lo.s64 %rd408, %rd499, %rd188;
sub.s64 %rd409, %rd493, %rd408;
mul.lo.s64 %rd410, %rd187, 24;
add.s64 %rd411, %rd1, %rd410;
ld.param.u64 %rd412, [%rd411+64];
mul.lo.s64 %rd413, %rd409, %rd412;
add.s64 %rd494, %rd413, %rd494;
ld.param.u64 %rd414, [%rd411+72];
mul.lo.s64 %rd415, %rd409, %rd414;
add.s64 %rd495, %rd415, %rd495;
LBB2_116:
ld.param.u64 %rd416, [%rd1];
ld.param.v2.u32 {%r126, %r127}, [%rd1+48];
setp.eq.s32 %p70, %r126, 0;
selp.b64 %rd417, %rd494, %rd426, %p70;
add.s64 %rd418, %rd417, %rd416;
ld.param.u64 %rd419, [%rd1+8];
setp.eq.s32 %p71, %r127, 0;
selp.b64 %rd420, %rd495, %rd426, %p71;
add.s64 %rd421, %rd420, %rd419;
ld.global.u8 %rs2, [%rd421];
st.global.u8 [%rd418], %rs2;
LBB2_117:
add.s64 %rd426, %rd426, %rd3;
ld.param.u64 %rd422, [%rd1+24];
setp.lt.u64 %p72, %rd426, %rd422;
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
ld.param.u64 %rd245, [%rd1+16];
add.s64 %rd82, %rd245, %rd426;
ld.param.u64 %rd83, [%rd1+32];
or.b64 %rd246, %rd82, %rd83;
and.b64 %rd247, %rd246, -4294967296;
setp.ne.s64 %p20, %rd247, 0;
@%p20 bra LBB2_53;
bra.uni LBB2_6;
LBB2_53:
div.u64 %rd463, %rd82, %rd83;
bra.uni LBB2_54;
LBB2_7:
setp.eq.s32 %p3, %r34, 3;
@%p3 bra LBB2_31;
setp.ne.s32 %p4, %r34, 7;
@%p4 bra LBB2_95;
ld.param.u64 %rd334, [%rd1+16];
add.s64 %rd6, %rd334, %rd426;
ld.param.u64 %rd7, [%rd1+32];
or.b64 %rd335, %rd6, %rd7;
and.b64 %rd336, %rd335, -4294967296;
setp.ne.s64 %p46, %rd336, 0;
@%p46 bra LBB2_11;
bra.uni LBB2_10;
LBB2_11:
div.u64 %rd433, %rd6, %rd7;
bra.uni LBB2_12;
LBB2_73:
ld.param.u64 %rd201, [%rd1+16];
add.s64 %rd120, %rd201, %rd426;
ld.param.u64 %rd121, [%rd1+32];
or.b64 %rd202, %rd120, %rd121;
and.b64 %rd203, %rd202, -4294967296;
setp.ne.s64 %p7, %rd203, 0;
@%p7 bra LBB2_75;
bra.uni LBB2_74;
LBB2_75:
div.u64 %rd478, %rd120, %rd121;
bra.uni LBB2_76;
LBB2_31:
ld.param.u64 %rd289, [%rd1+16];
add.s64 %rd44, %rd289, %rd426;
ld.param.u64 %rd45, [%rd1+32];
or.b64 %rd290, %rd44, %rd45;
and.b64 %rd291, %rd290, -4294967296;
setp.ne.s64 %p33, %rd291, 0;
@%p33 bra LBB2_33;
bra.uni LBB2_32;
LBB2_33:
div.u64 %rd448, %rd44, %rd45;
bra.uni LBB2_34;
LBB2_95:
ld.param.u64 %rd380, [%rd1+16];
add.s64 %rd158, %rd380, %rd426;
ld.param.u64 %rd159, [%rd1+32];
or.b64 %rd381, %rd158, %rd159;
and.b64 %rd382, %rd381, -4294967296;
setp.ne.s64 %p59, %rd382, 0;
@%p59 bra LBB2_97;
bra.uni LBB2_96;
LBB2_97:
div.u64 %rd493, %rd158, %rd159;
bra.uni LBB2_98;
LBB2_6:
cvt.u32.u64 %r55, %rd83;
cvt.u32.u64 %r56, %rd82;
div.u32 %r57, %r56, %r55;
cvt.u64.u32 %rd463, %r57;
LBB2_54:
mul.lo.s64 %rd248, %rd463, %rd83;
sub.s64 %rd249, %rd82, %rd248;
shl.b64 %rd465, %rd249, 2;
ld.param.u32 %r13, [%rd1+44];
setp.eq.s32 %p21, %r13, 0;
mov.u64 %rd464, %rd465;
@%p21 bra LBB2_72;
setp.eq.s32 %p22, %r13, 1;
mov.u32 %r133, 0;
mov.u64 %rd464, %rd465;
@%p22 bra LBB2_66;
bra.uni LBB2_56;
LBB2_66:
and.b32 %r14, %r13, 1;
setp.eq.s32 %p28, %r14, 0;
@%p28 bra LBB2_72;
mul.wide.u32 %rd270, %r133, 24;
add.s64 %rd271, %rd1, %rd270;
ld.param.u64 %rd112, [%rd271+56];
add.s32 %r67, %r133, 1;
setp.ge.u32 %p29, %r67, %r13;
mov.u64 %rd469, 0;
@%p29 bra LBB2_71;
or.b64 %rd272, %rd463, %rd112;
and.b64 %rd273, %rd272, -4294967296;
setp.ne.s64 %p30, %rd273, 0;
@%p30 bra LBB2_70;
bra.uni LBB2_69;
LBB2_70:
div.u64 %rd469, %rd463, %rd112;
bra.uni LBB2_71;
LBB2_10:
cvt.u32.u64 %r92, %rd7;
cvt.u32.u64 %r93, %rd6;
div.u32 %r94, %r93, %r92;
cvt.u64.u32 %rd433, %r94;
LBB2_12:
mul.lo.s64 %rd337, %rd433, %rd7;
sub.s64 %rd338, %rd6, %rd337;
shl.b64 %rd435, %rd338, 4;
ld.param.u32 %r1, [%rd1+44];
setp.eq.s32 %p47, %r1, 0;
mov.u64 %rd434, %rd435;
@%p47 bra LBB2_30;
setp.eq.s32 %p48, %r1, 1;
mov.u32 %r129, 0;
mov.u64 %rd434, %rd435;
@%p48 bra LBB2_24;
bra.uni LBB2_14;
LBB2_24:
and.b32 %r2, %r1, 1;
setp.eq.s32 %p54, %r2, 0;
@%p54 bra LBB2_30;
mul.wide.u32 %rd359, %r129, 24;
add.s64 %rd360, %rd1, %rd359;
ld.param.u64 %rd36, [%rd360+56];
add.s32 %r104, %r129, 1;
setp.ge.u32 %p55, %r104, %r1;
mov.u64 %rd439, 0;
@%p55 bra LBB2_29;
or.b64 %rd361, %rd433, %rd36;
and.b64 %rd362, %rd361, -4294967296;
setp.ne.s64 %p56, %rd362, 0;
@%p56 bra LBB2_28;
bra.uni LBB2_27;
LBB2_28:
div.u64 %rd439, %rd433, %rd36;
bra.uni LBB2_29;
LBB2_74:
cvt.u32.u64 %r37, %rd121;
cvt.u32.u64 %r38, %rd120;
div.u32 %r39, %r38, %r37;
cvt.u64.u32 %rd478, %r39;
LBB2_76:
mul.lo.s64 %rd204, %rd478, %rd121;
sub.s64 %rd205, %rd120, %rd204;
shl.b64 %rd480, %rd205, 1;
ld.param.u32 %r19, [%rd1+44];
setp.eq.s32 %p8, %r19, 0;
mov.u64 %rd479, %rd480;
@%p8 bra LBB2_94;
setp.eq.s32 %p9, %r19, 1;
mov.u64 %rd479, %rd480;
mov.u32 %r135, %r40;
@%p9 bra LBB2_88;
bra.uni LBB2_78;
LBB2_88:
and.b32 %r20, %r19, 1;
setp.eq.s32 %p15, %r20, 0;
@%p15 bra LBB2_94;
mul.wide.u32 %rd226, %r135, 24;
add.s64 %rd227, %rd1, %rd226;
ld.param.u64 %rd150, [%rd227+56];
add.s32 %r49, %r135, 1;
setp.ge.u32 %p16, %r49, %r19;
mov.u64 %rd484, 0;
@%p16 bra LBB2_93;
or.b64 %rd228, %rd478, %rd150;
and.b64 %rd229, %rd228, -4294967296;
setp.ne.s64 %p17, %rd229, 0;
@%p17 bra LBB2_92;
bra.uni LBB2_91;
LBB2_92:
div.u64 %rd484, %rd478, %rd150;
bra.uni LBB2_93;
LBB2_32:
cvt.u32.u64 %r74, %rd45;
cvt.u32.u64 %r75, %rd44;
div.u32 %r76, %r75, %r74;
cvt.u64.u32 %rd448, %r76;
LBB2_34:
mul.lo.s64 %rd292, %rd448, %rd45;
sub.s64 %rd293, %rd44, %rd292;
shl.b64 %rd450, %rd293, 3;
ld.param.u32 %r7, [%rd1+44];
setp.eq.s32 %p34, %r7, 0;
mov.u64 %rd449, %rd450;
@%p34 bra LBB2_52;
setp.eq.s32 %p35, %r7, 1;
mov.u32 %r131, 0;
mov.u64 %rd449, %rd450;
@%p35 bra LBB2_46;
bra.uni LBB2_36;
LBB2_46:
and.b32 %r8, %r7, 1;
setp.eq.s32 %p41, %r8, 0;
@%p41 bra LBB2_52;
mul.wide.u32 %rd314, %r131, 24;
add.s64 %rd315, %rd1, %rd314;
ld.param.u64 %rd74, [%rd315+56];
add.s32 %r86, %r131, 1;
setp.ge.u32 %p42, %r86, %r7;
mov.u64 %rd454, 0;
@%p42 bra LBB2_51;
or.b64 %rd316, %rd448, %rd74;
and.b64 %rd317, %rd316, -4294967296;
setp.ne.s64 %p43, %rd317, 0;
@%p43 bra LBB2_50;
bra.uni LBB2_49;
LBB2_50:
div.u64 %rd454, %rd448, %rd74;
bra.uni LBB2_51;
LBB2_96:
cvt.u32.u64 %r110, %rd159;
cvt.u32.u64 %r111, %rd158;
div.u32 %r112, %r111, %r110;
cvt.u64.u32 %rd493, %r112;
LBB2_98:
mul.lo.s64 %rd383, %rd493, %rd159;
sub.s64 %rd495, %rd158, %rd383;
ld.param.u32 %r25, [%rd1+44];
setp.eq.s32 %p60, %r25, 0;
mov.u64 %rd494, %rd495;
@%p60 bra LBB2_116;
setp.eq.s32 %p61, %r25, 1;
mov.u32 %r137, 0;
mov.u64 %rd494, %rd495;
@%p61 bra LBB2_110;
bra.uni LBB2_100;
LBB2_110:
and.b32 %r26, %r25, 1;
setp.eq.s32 %p67, %r26, 0;
@%p67 bra LBB2_116;
mul.wide.u32 %rd404, %r137, 24;
add.s64 %rd405, %rd1, %rd404;
ld.param.u64 %rd188, [%rd405+56];
add.s32 %r122, %r137, 1;
setp.ge.u32 %p68, %r122, %r25;
mov.u64 %rd499, 0;
@%p68 bra LBB2_115;
or.b64 %rd406, %rd493, %rd188;
and.b64 %rd407, %rd406, -4294967296;
setp.ne.s64 %p69, %rd407, 0;
@%p69 bra LBB2_114;
bra.uni LBB2_113;
LBB2_114:
div.u64 %rd499, %rd493, %rd188;
bra.uni LBB2_115;
LBB2_56:
and.b32 %r133, %r13, -2;
mov.u32 %r132, 0;
mov.u64 %rd458, %rd164;
mov.u64 %rd464, %rd465;
bra.uni LBB2_57;
LBB2_63:
cvt.u32.u64 %r64, %rd99;
cvt.u32.u64 %r65, %rd462;
div.u32 %r66, %r65, %r64;
cvt.u64.u32 %rd463, %r66;
LBB2_65:
mul.lo.s64 %rd263, %rd463, %rd99;
sub.s64 %rd264, %rd462, %rd263;
ld.param.u64 %rd265, [%rd458+-8];
mul.lo.s64 %rd266, %rd264, %rd265;
add.s64 %rd464, %rd266, %rd97;
ld.param.u64 %rd267, [%rd458];
mul.lo.s64 %rd268, %rd264, %rd267;
add.s64 %rd465, %rd268, %rd98;
add.s64 %rd458, %rd458, 48;
setp.ne.s32 %p27, %r133, %r132;
@%p27 bra LBB2_57;
bra.uni LBB2_66;
LBB2_57:
mov.u64 %rd90, %rd463;
ld.param.u64 %rd93, [%rd458+-40];
add.s32 %r60, %r132, 1;
setp.ge.u32 %p23, %r60, %r13;
mov.u64 %rd463, 0;
mov.u64 %rd462, %rd463;
@%p23 bra LBB2_61;
or.b64 %rd252, %rd90, %rd93;
and.b64 %rd253, %rd252, -4294967296;
setp.ne.s64 %p24, %rd253, 0;
@%p24 bra LBB2_60;
bra.uni LBB2_59;
LBB2_60:
div.u64 %rd462, %rd90, %rd93;
bra.uni LBB2_61;
LBB2_59:
cvt.u32.u64 %r61, %rd93;
cvt.u32.u64 %r62, %rd90;
div.u32 %r63, %r62, %r61;
cvt.u64.u32 %rd462, %r63;
LBB2_61:
mul.lo.s64 %rd255, %rd462, %rd93;
sub.s64 %rd256, %rd90, %rd255;
ld.param.u64 %rd257, [%rd458+-32];
mul.lo.s64 %rd258, %rd256, %rd257;
add.s64 %rd97, %rd258, %rd464;
ld.param.u64 %rd259, [%rd458+-24];
mul.lo.s64 %rd260, %rd256, %rd259;
add.s64 %rd98, %rd260, %rd465;
ld.param.u64 %rd99, [%rd458+-16];
add.s32 %r132, %r132, 2;
setp.ge.u32 %p25, %r132, %r13;
@%p25 bra LBB2_65;
or.b64 %rd261, %rd462, %rd99;
and.b64 %rd262, %rd261, -4294967296;
setp.ne.s64 %p26, %rd262, 0;
@%p26 bra LBB2_64;
bra.uni LBB2_63;
LBB2_64:
div.u64 %rd463, %rd462, %rd99;
bra.uni LBB2_65;
LBB2_14:
mov.u64 %rd425, 0;
and.b32 %r129, %r1, -2;
mov.u32 %r128, 0;
mov.u64 %rd428, %rd164;
mov.u64 %rd434, %rd435;
bra.uni LBB2_15;
LBB2_21:
cvt.u32.u64 %r101, %rd23;
cvt.u32.u64 %r102, %rd432;
div.u32 %r103, %r102, %r101;
cvt.u64.u32 %rd433, %r103;
LBB2_23:
mul.lo.s64 %rd352, %rd433, %rd23;
sub.s64 %rd353, %rd432, %rd352;
ld.param.u64 %rd354, [%rd428+-8];
mul.lo.s64 %rd355, %rd353, %rd354;
add.s64 %rd434, %rd355, %rd21;
ld.param.u64 %rd356, [%rd428];
mul.lo.s64 %rd357, %rd353, %rd356;
add.s64 %rd435, %rd357, %rd22;
add.s64 %rd428, %rd428, 48;
setp.ne.s32 %p53, %r129, %r128;
@%p53 bra LBB2_15;
bra.uni LBB2_24;
LBB2_15:
ld.param.u64 %rd17, [%rd428+-40];
add.s32 %r97, %r128, 1;
setp.ge.u32 %p49, %r97, %r1;
mov.u64 %rd432, %rd425;
@%p49 bra LBB2_19;
or.b64 %rd341, %rd433, %rd17;
and.b64 %rd342, %rd341, -4294967296;
setp.ne.s64 %p50, %rd342, 0;
@%p50 bra LBB2_18;
bra.uni LBB2_17;
LBB2_18:
div.u64 %rd432, %rd433, %rd17;
bra.uni LBB2_19;
LBB2_17:
cvt.u32.u64 %r98, %rd17;
cvt.u32.u64 %r99, %rd433;
div.u32 %r100, %r99, %r98;
cvt.u64.u32 %rd432, %r100;
LBB2_19:
mul.lo.s64 %rd344, %rd432, %rd17;
sub.s64 %rd345, %rd433, %rd344;
ld.param.u64 %rd346, [%rd428+-32];
mul.lo.s64 %rd347, %rd345, %rd346;
add.s64 %rd21, %rd347, %rd434;
ld.param.u64 %rd348, [%rd428+-24];
mul.lo.s64 %rd349, %rd345, %rd348;
add.s64 %rd22, %rd349, %rd435;
ld.param.u64 %rd23, [%rd428+-16];
add.s32 %r128, %r128, 2;
setp.ge.u32 %p51, %r128, %r1;
mov.u64 %rd433, %rd425;
@%p51 bra LBB2_23;
or.b64 %rd350, %rd432, %rd23;
and.b64 %rd351, %rd350, -4294967296;
setp.ne.s64 %p52, %rd351, 0;
@%p52 bra LBB2_22;
bra.uni LBB2_21;
LBB2_22:
div.u64 %rd433, %rd432, %rd23;
bra.uni LBB2_23;
LBB2_78:
and.b32 %r135, %r19, -2;
mov.u64 %rd473, %rd164;
mov.u64 %rd479, %rd480;
mov.u32 %r134, %r40;
bra.uni LBB2_79;
LBB2_86:
div.u64 %rd478, %rd477, %rd137;
LBB2_87:
mul.lo.s64 %rd219, %rd478, %rd137;
sub.s64 %rd220, %rd477, %rd219;
ld.param.u64 %rd221, [%rd473+-8];
mul.lo.s64 %rd222, %rd220, %rd221;
add.s64 %rd479, %rd222, %rd135;
ld.param.u64 %rd223, [%rd473];
mul.lo.s64 %rd224, %rd220, %rd223;
add.s64 %rd480, %rd224, %rd136;
add.s64 %rd473, %rd473, 48;
setp.ne.s32 %p14, %r135, %r134;
@%p14 bra LBB2_79;
bra.uni LBB2_88;
LBB2_79:
mov.u64 %rd128, %rd478;
ld.param.u64 %rd131, [%rd473+-40];
add.s32 %r42, %r134, 1;
setp.ge.u32 %p10, %r42, %r19;
mov.u64 %rd478, 0;
mov.u64 %rd477, %rd478;
@%p10 bra LBB2_83;
or.b64 %rd208, %rd128, %rd131;
and.b64 %rd209, %rd208, -4294967296;
setp.ne.s64 %p11, %rd209, 0;
@%p11 bra LBB2_82;
bra.uni LBB2_81;
LBB2_82:
div.u64 %rd477, %rd128, %rd131;
bra.uni LBB2_83;
LBB2_81:
cvt.u32.u64 %r43, %rd131;
cvt.u32.u64 %r44, %rd128;
div.u32 %r45, %r44, %r43;
cvt.u64.u32 %rd477, %r45;
LBB2_83:
mul.lo.s64 %rd211, %rd477, %rd131;
sub.s64 %rd212, %rd128, %rd211;
ld.param.u64 %rd213, [%rd473+-32];
mul.lo.s64 %rd214, %rd212, %rd213;
add.s64 %rd135, %rd214, %rd479;
ld.param.u64 %rd215, [%rd473+-24];
mul.lo.s64 %rd216, %rd212, %rd215;
add.s64 %rd136, %rd216, %rd480;
ld.param.u64 %rd137, [%rd473+-16];
add.s32 %r134, %r134, 2;
setp.ge.u32 %p12, %r134, %r19;
@%p12 bra LBB2_87;
or.b64 %rd217, %rd477, %rd137;
and.b64 %rd218, %rd217, -4294967296;
setp.ne.s64 %p13, %rd218, 0;
@%p13 bra LBB2_86;
cvt.u32.u64 %r46, %rd137;
cvt.u32.u64 %r47, %rd477;
div.u32 %r48, %r47, %r46;
cvt.u64.u32 %rd478, %r48;
bra.uni LBB2_87;
LBB2_36:
and.b32 %r131, %r7, -2;
mov.u32 %r130, 0;
mov.u64 %rd443, %rd164;
mov.u64 %rd449, %rd450;
bra.uni LBB2_37;
LBB2_44:
div.u64 %rd448, %rd447, %rd61;
LBB2_45:
mul.lo.s64 %rd307, %rd448, %rd61;
sub.s64 %rd308, %rd447, %rd307;
ld.param.u64 %rd309, [%rd443+-8];
mul.lo.s64 %rd310, %rd308, %rd309;
add.s64 %rd449, %rd310, %rd59;
ld.param.u64 %rd311, [%rd443];
mul.lo.s64 %rd312, %rd308, %rd311;
add.s64 %rd450, %rd312, %rd60;
add.s64 %rd443, %rd443, 48;
setp.ne.s32 %p40, %r131, %r130;
@%p40 bra LBB2_37;
bra.uni LBB2_46;
LBB2_37:
mov.u64 %rd52, %rd448;
ld.param.u64 %rd55, [%rd443+-40];
add.s32 %r79, %r130, 1;
setp.ge.u32 %p36, %r79, %r7;
mov.u64 %rd448, 0;
mov.u64 %rd447, %rd448;
@%p36 bra LBB2_41;
or.b64 %rd296, %rd52, %rd55;
and.b64 %rd297, %rd296, -4294967296;
setp.ne.s64 %p37, %rd297, 0;
@%p37 bra LBB2_40;
bra.uni LBB2_39;
LBB2_40:
div.u64 %rd447, %rd52, %rd55;
bra.uni LBB2_41;
LBB2_39:
cvt.u32.u64 %r80, %rd55;
cvt.u32.u64 %r81, %rd52;
div.u32 %r82, %r81, %r80;
cvt.u64.u32 %rd447, %r82;
LBB2_41:
mul.lo.s64 %rd299, %rd447, %rd55;
sub.s64 %rd300, %rd52, %rd299;
ld.param.u64 %rd301, [%rd443+-32];
mul.lo.s64 %rd302, %rd300, %rd301;
add.s64 %rd59, %rd302, %rd449;
ld.param.u64 %rd303, [%rd443+-24];
mul.lo.s64 %rd304, %rd300, %rd303;
add.s64 %rd60, %rd304, %rd450;
ld.param.u64 %rd61, [%rd443+-16];
add.s32 %r130, %r130, 2;
setp.ge.u32 %p38, %r130, %r7;
@%p38 bra LBB2_45;
or.b64 %rd305, %rd447, %rd61;
and.b64 %rd306, %rd305, -4294967296;
setp.ne.s64 %p39, %rd306, 0;
@%p39 bra LBB2_44;
cvt.u32.u64 %r83, %rd61;
cvt.u32.u64 %r84, %rd447;
div.u32 %r85, %r84, %r83;
cvt.u64.u32 %rd448, %r85;
bra.uni LBB2_45;
LBB2_100:
and.b32 %r137, %r25, -2;
mov.u32 %r136, 0;
mov.u64 %rd488, %rd164;
mov.u64 %rd494, %rd495;
bra.uni LBB2_101;
LBB2_107:
cvt.u32.u64 %r119, %rd175;
cvt.u32.u64 %r120, %rd492;
div.u32 %r121, %r120, %r119;
cvt.u64.u32 %rd493, %r121;
LBB2_109:
mul.lo.s64 %rd397, %rd493, %rd175;
sub.s64 %rd398, %rd492, %rd397;
ld.param.u64 %rd399, [%rd488+-8];
mul.lo.s64 %rd400, %rd398, %rd399;
add.s64 %rd494, %rd400, %rd173;
ld.param.u64 %rd401, [%rd488];
mul.lo.s64 %rd402, %rd398, %rd401;
add.s64 %rd495, %rd402, %rd174;
add.s64 %rd488, %rd488, 48;
setp.ne.s32 %p66, %r137, %r136;
@%p66 bra LBB2_101;
bra.uni LBB2_110;
LBB2_101:
mov.u64 %rd166, %rd493;
ld.param.u64 %rd169, [%rd488+-40];
add.s32 %r115, %r136, 1;
setp.ge.u32 %p62, %r115, %r25;
mov.u64 %rd493, 0;
mov.u64 %rd492, %rd493;
@%p62 bra LBB2_105;
or.b64 %rd386, %rd166, %rd169;
and.b64 %rd387, %rd386, -4294967296;
setp.ne.s64 %p63, %rd387, 0;
@%p63 bra LBB2_104;
bra.uni LBB2_103;
LBB2_104:
div.u64 %rd492, %rd166, %rd169;
bra.uni LBB2_105;
LBB2_103:
cvt.u32.u64 %r116, %rd169;
cvt.u32.u64 %r117, %rd166;
div.u32 %r118, %r117, %r116;
cvt.u64.u32 %rd492, %r118;
LBB2_105:
mul.lo.s64 %rd389, %rd492, %rd169;
sub.s64 %rd390, %rd166, %rd389;
ld.param.u64 %rd391, [%rd488+-32];
mul.lo.s64 %rd392, %rd390, %rd391;
add.s64 %rd173, %rd392, %rd494;
ld.param.u64 %rd393, [%rd488+-24];
mul.lo.s64 %rd394, %rd390, %rd393;
add.s64 %rd174, %rd394, %rd495;
ld.param.u64 %rd175, [%rd488+-16];
add.s32 %r136, %r136, 2;
setp.ge.u32 %p64, %r136, %r25;
@%p64 bra LBB2_109;
or.b64 %rd395, %rd492, %rd175;
and.b64 %rd396, %rd395, -4294967296;
setp.ne.s64 %p65, %rd396, 0;
@%p65 bra LBB2_108;
bra.uni LBB2_107;
LBB2_108:
div.u64 %rd493, %rd492, %rd175;
bra.uni LBB2_109;
LBB2_69:
cvt.u32.u64 %r68, %rd112;
cvt.u32.u64 %r69, %rd463;
div.u32 %r70, %r69, %r68;
cvt.u64.u32 %rd469, %r70;
LBB2_71:
cvt.u64.u32 %rd111, %r133;
mul.lo.s64 %rd274, %rd469, %rd112;
sub.s64 %rd275, %rd463, %rd274;
mul.lo.s64 %rd276, %rd111, 24;
add.s64 %rd277, %rd1, %rd276;
ld.param.u64 %rd278, [%rd277+64];
mul.lo.s64 %rd279, %rd275, %rd278;
add.s64 %rd464, %rd279, %rd464;
ld.param.u64 %rd280, [%rd277+72];
mul.lo.s64 %rd281, %rd275, %rd280;
add.s64 %rd465, %rd281, %rd465;
LBB2_72:
shl.b64 %rd282, %rd426, 2;
ld.param.u64 %rd283, [%rd1];
ld.param.v2.u32 {%r71, %r72}, [%rd1+48];
setp.eq.s32 %p31, %r71, 0;
selp.b64 %rd284, %rd464, %rd282, %p31;
add.s64 %rd285, %rd284, %rd283;
ld.param.u64 %rd286, [%rd1+8];
setp.eq.s32 %p32, %r72, 0;
selp.b64 %rd287, %rd465, %rd282, %p32;
add.s64 %rd288, %rd287, %rd286;
ld.global.u32 %r73, [%rd288];
st.global.u32 [%rd285], %r73;
bra.uni LBB2_117;
LBB2_27:
cvt.u32.u64 %r105, %rd36;
cvt.u32.u64 %r106, %rd433;
div.u32 %r107, %r106, %r105;
cvt.u64.u32 %rd439, %r107;
LBB2_29:
cvt.u64.u32 %rd35, %r129;
mul.lo.s64 %rd363, %rd439, %rd36;
sub.s64 %rd364, %rd433, %rd363;
mul.lo.s64 %rd365, %rd35, 24;
add.s64 %rd366, %rd1, %rd365;
ld.param.u64 %rd367, [%rd366+64];
mul.lo.s64 %rd368, %rd364, %rd367;
add.s64 %rd434, %rd368, %rd434;
ld.param.u64 %rd369, [%rd366+72];
mul.lo.s64 %rd370, %rd364, %rd369;
add.s64 %rd435, %rd370, %rd435;
LBB2_30:
shl.b64 %rd371, %rd426, 4;
ld.param.u64 %rd372, [%rd1];
ld.param.v2.u32 {%r108, %r109}, [%rd1+48];
setp.eq.s32 %p57, %r108, 0;
selp.b64 %rd373, %rd434, %rd371, %p57;
add.s64 %rd374, %rd373, %rd372;
ld.param.u64 %rd375, [%rd1+8];
setp.eq.s32 %p58, %r109, 0;
selp.b64 %rd376, %rd435, %rd371, %p58;
add.s64 %rd377, %rd376, %rd375;
ld.global.v2.u64 {%rd378, %rd379}, [%rd377];
st.global.v2.u64 [%rd374], {%rd378, %rd379};
bra.uni LBB2_117;
LBB2_91:
cvt.u32.u64 %r50, %rd150;
cvt.u32.u64 %r51, %rd478;
div.u32 %r52, %r51, %r50;
cvt.u64.u32 %rd484, %r52;
LBB2_93:
cvt.u64.u32 %rd149, %r135;
mul.lo.s64 %rd230, %rd484, %rd150;
sub.s64 %rd231, %rd478, %rd230;
mul.lo.s64 %rd232, %rd149, 24;
add.s64 %rd233, %rd1, %rd232;
ld.param.u64 %rd234, [%rd233+64];
mul.lo.s64 %rd235, %rd231, %rd234;
add.s64 %rd479, %rd235, %rd479;
ld.param.u64 %rd236, [%rd233+72];
mul.lo.s64 %rd237, %rd231, %rd236;
add.s64 %rd480, %rd237, %rd480;
LBB2_94:
shl.b64 %rd238, %rd426, 1;
ld.param.u64 %rd239, [%rd1];
ld.param.v2.u32 {%r53, %r54}, [%rd1+48];
setp.eq.s32 %p18, %r53, 0;
selp.b64 %rd240, %rd479, %rd238, %p18;
add.s64 %rd241, %rd240, %rd239;
ld.param.u64 %rd242, [%rd1+8];
setp.eq.s32 %p19, %r54, 0;
selp.b64 %rd243, %rd480, %rd238, %p19;
add.s64 %rd244, %rd243, %rd242;
ld.global.u16 %rs1, [%rd244];
st.global.u16 [%rd241], %rs1;
bra.uni LBB2_117;
LBB2_49:
cvt.u32.u64 %r87, %rd74;
cvt.u32.u64 %r88, %rd448;
div.u32 %r89, %r88, %r87;
cvt.u64.u32 %rd454, %r89;
LBB2_51:
cvt.u64.u32 %rd73, %r131;
mul.lo.s64 %rd318, %rd454, %rd74;
sub.s64 %rd319, %rd448, %rd318;
mul.lo.s64 %rd320, %rd73, 24;
add.s64 %rd321, %rd1, %rd320;
ld.param.u64 %rd322, [%rd321+64];
mul.lo.s64 %rd323, %rd319, %rd322;
add.s64 %rd449, %rd323, %rd449;
ld.param.u64 %rd324, [%rd321+72];
mul.lo.s64 %rd325, %rd319, %rd324;
add.s64 %rd450, %rd325, %rd450;
LBB2_52:
shl.b64 %rd326, %rd426, 3;
ld.param.u64 %rd327, [%rd1];
ld.param.v2.u32 {%r90, %r91}, [%rd1+48];
setp.eq.s32 %p44, %r90, 0;
selp.b64 %rd328, %rd449, %rd326, %p44;
add.s64 %rd329, %rd328, %rd327;
ld.param.u64 %rd330, [%rd1+8];
setp.eq.s32 %p45, %r91, 0;
selp.b64 %rd331, %rd450, %rd326, %p45;
add.s64 %rd332, %rd331, %rd330;
ld.global.u64 %rd333, [%rd332];
st.global.u64 [%rd329], %rd333;
bra.uni LBB2_117;
LBB2_118:
ret;
}
)ptx";

}  // namespace gpuferry::detail::kernel
