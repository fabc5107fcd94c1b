#pragma once

#include <gpuferry/version.hpp>

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: 11565fb27872a1bc128b05a327488561

namespace GPUFERRY_NAMESPACE::detail::kernel {

inline constexpr const char* copy_ptx = R"ptx(
.version 4.0
.target sm_50
.address_size 64
.visible .entry gpuferry_copy_table(
.param .align 8 .b8 gpuferry_copy_table_param_0[24]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<58>;
.reg .b16 %rs<6>;
.reg .b32 %r<159>;
.reg .b64 %rd<269>;
mov.b64 %rd98, gpuferry_copy_table_param_0;
mov.u64 %rd1, %rd98;
mov.u32 %r68, %ntid.x;
mov.u32 %r69, %ctaid.x;
mul.wide.u32 %rd99, %r68, %r69;
mov.u32 %r70, %tid.x;
cvt.u64.u32 %rd100, %r70;
add.s64 %rd2, %rd99, %rd100;
ld.param.v2.u32 {%r72, %r73}, [gpuferry_copy_table_param_0+8];
cvt.u64.u32 %rd4, %r72;
ld.param.u32 %r1, [gpuferry_copy_table_param_0+16];
shr.u64 %rd250, %rd2, %r73;
setp.ge.u64 %p1, %rd250, %rd4;
mov.u64 %rd15, 0;
mov.u64 %rd251, %rd15;
@%p1 bra LBB0_2;
ld.param.u64 %rd104, [%rd1];
shl.b64 %rd105, %rd250, 4;
add.s64 %rd103, %rd104, %rd105;
ld.global.cs.v2.u64 {%rd15, %rd251}, [%rd103];
LBB0_2:
@%p1 bra LBB0_99;
mov.u32 %r71, %nctaid.x;
mul.wide.u32 %rd3, %r68, %r71;
cvt.u64.u32 %rd5, %r73;
cvt.u32.u64 %r74, %rd5;
shr.u64 %rd11, %rd3, %r74;
cvt.u32.u64 %r75, %rd2;
mov.u32 %r76, 1;
shl.b32 %r2, %r76, %r74;
add.s32 %r77, %r2, -1;
and.b32 %r3, %r77, %r75;
shl.b32 %r4, %r2, 2;
shl.b32 %r5, %r3, 2;
mov.u32 %r78, 12;
shl.b32 %r6, %r78, %r74;
mov.u32 %r79, 20;
shl.b32 %r7, %r79, %r74;
mov.u32 %r80, 24;
shl.b32 %r8, %r80, %r74;
mov.u32 %r81, 28;
shl.b32 %r9, %r81, %r74;
shl.b32 %r10, %r3, 4;
mov.u32 %r82, 48;
shl.b32 %r11, %r82, %r74;
mov.u32 %r83, 80;
shl.b32 %r12, %r83, %r74;
mov.u32 %r84, 96;
shl.b32 %r13, %r84, %r74;
mov.u32 %r85, 112;
shl.b32 %r14, %r85, %r74;
ld.param.u64 %rd12, [%rd1];
shl.b32 %r15, %r2, 4;
shl.b32 %r16, %r2, 3;
shl.b32 %r17, %r2, 5;
shl.b32 %r18, %r2, 7;
shl.b32 %r19, %r2, 6;
setp.ne.s32 %p54, %r1, 0;
mov.u16 %rs4, 0;
mov.u64 %rd253, %rd15;
mov.u64 %rd254, %rd251;
bra.uni LBB0_4;
LBB0_98:
setp.lt.u64 %p57, %rd250, %rd4;
mov.u64 %rd251, %rd254;
mov.u64 %rd15, %rd253;
@%p57 bra LBB0_4;
bra.uni LBB0_99;
LBB0_4:
add.s64 %rd250, %rd250, %rd11;
setp.ge.u64 %p3, %rd250, %rd4;
@%p3 bra LBB0_6;
shl.b64 %rd106, %rd250, 4;
add.s64 %rd109, %rd12, %rd106;
ld.global.cs.v2.u64 {%rd253, %rd254}, [%rd109];
LBB0_6:
and.b64 %rd22, %rd15, 144115188075855871;
and.b64 %rd23, %rd251, 144115188075855871;
shr.u64 %rd110, %rd15, 57;
shr.u64 %rd111, %rd251, 50;
and.b64 %rd112, %rd111, 16256;
or.b64 %rd113, %rd112, %rd110;
cvt.u32.u64 %r20, %rd113;
add.s32 %r21, %r20, 1;
or.b64 %rd114, %rd22, %rd23;
cvt.u64.u32 %rd115, %r21;
or.b64 %rd24, %rd114, %rd115;
and.b64 %rd116, %rd24, 15;
setp.ne.s64 %p4, %rd116, 0;
@%p4 bra LBB0_38;
bra.uni LBB0_7;
LBB0_38:
and.b64 %rd117, %rd24, 3;
setp.ne.s64 %p5, %rd117, 0;
@%p5 bra LBB0_70;
bra.uni LBB0_39;
LBB0_70:
setp.gt.u32 %p6, %r20, 14;
@%p6 bra LBB0_78;
setp.gt.u32 %p18, %r3, %r20;
@%p18 bra LBB0_96;
mov.u32 %r153, %r3;
bra.uni LBB0_73;
LBB0_77:
add.s32 %r153, %r106, %r2;
setp.gt.u32 %p21, %r153, %r20;
@%p21 bra LBB0_96;
LBB0_73:
cvt.u64.u32 %rd85, %r153;
add.s64 %rd164, %rd23, %rd85;
ld.global.cs.u8 %rd163, [%rd164];
add.s32 %r105, %r153, %r2;
setp.gt.u32 %p19, %r105, %r20;
cvt.u64.u32 %rd86, %r105;
mov.u16 %rs5, %rs4;
@%p19 bra LBB0_75;
add.s64 %rd166, %rd23, %rd86;
ld.global.cs.u8 %rd165, [%rd166];
cvt.u16.u64 %rs5, %rd165;
LBB0_75:
cvt.u16.u64 %rs1, %rd163;
cvt.u32.u64 %r106, %rd86;
setp.gt.u32 %p20, %r106, %r20;
add.s64 %rd167, %rd22, %rd85;
st.global.u8 [%rd167], %rs1;
@%p20 bra LBB0_77;
add.s64 %rd88, %rd22, %rd86;
st.global.u8 [%rd88], %rs5;
bra.uni LBB0_77;
LBB0_7:
setp.gt.u32 %p38, %r10, %r20;
@%p38 bra LBB0_96;
mov.u32 %r144, %r10;
bra.uni LBB0_9;
LBB0_37:
add.s32 %r144, %r136, %r18;
setp.gt.u32 %p53, %r144, %r20;
@%p53 bra LBB0_96;
LBB0_9:
cvt.u64.u32 %rd25, %r144;
add.s64 %rd187, %rd23, %rd25;
ld.global.cs.v2.u64 {%rd185, %rd186}, [%rd187];
add.s32 %r23, %r15, %r144;
setp.gt.u32 %p39, %r23, %r20;
mov.u64 %rd267, 0;
cvt.u64.u32 %rd241, %r23;
mov.u64 %rd255, %rd267;
mov.u64 %rd256, %rd267;
@%p39 bra LBB0_11;
add.s64 %rd192, %rd23, %rd241;
ld.global.cs.v2.u64 {%rd255, %rd256}, [%rd192];
LBB0_11:
cvt.u32.u64 %r136, %rd25;
add.s32 %r24, %r17, %r136;
setp.gt.u32 %p40, %r24, %r20;
cvt.u64.u32 %rd242, %r24;
mov.u64 %rd257, %rd267;
mov.u64 %rd258, %rd267;
@%p40 bra LBB0_13;
add.s64 %rd198, %rd23, %rd242;
ld.global.cs.v2.u64 {%rd257, %rd258}, [%rd198];
LBB0_13:
add.s32 %r25, %r11, %r136;
setp.gt.u32 %p41, %r25, %r20;
cvt.u64.u32 %rd243, %r25;
mov.u64 %rd259, %rd267;
mov.u64 %rd260, %rd267;
@%p41 bra LBB0_15;
add.s64 %rd204, %rd23, %rd243;
ld.global.cs.v2.u64 {%rd259, %rd260}, [%rd204];
LBB0_15:
add.s32 %r26, %r19, %r136;
setp.gt.u32 %p42, %r26, %r20;
cvt.u64.u32 %rd244, %r26;
mov.u64 %rd261, %rd267;
mov.u64 %rd262, %rd267;
@%p42 bra LBB0_17;
add.s64 %rd210, %rd23, %rd244;
ld.global.cs.v2.u64 {%rd261, %rd262}, [%rd210];
LBB0_17:
add.s32 %r27, %r12, %r136;
setp.gt.u32 %p43, %r27, %r20;
cvt.u64.u32 %rd245, %r27;
mov.u64 %rd263, %rd267;
mov.u64 %rd264, %rd267;
@%p43 bra LBB0_19;
add.s64 %rd216, %rd23, %rd245;
ld.global.cs.v2.u64 {%rd263, %rd264}, [%rd216];
LBB0_19:
add.s32 %r28, %r13, %r136;
setp.gt.u32 %p44, %r28, %r20;
cvt.u64.u32 %rd246, %r28;
mov.u64 %rd265, %rd267;
mov.u64 %rd266, %rd267;
@%p44 bra LBB0_21;
add.s64 %rd222, %rd23, %rd246;
ld.global.cs.v2.u64 {%rd265, %rd266}, [%rd222];
LBB0_21:
add.s32 %r29, %r14, %r136;
setp.gt.u32 %p45, %r29, %r20;
cvt.u64.u32 %rd247, %r29;
mov.u64 %rd268, %rd267;
@%p45 bra LBB0_23;
add.s64 %rd228, %rd23, %rd247;
ld.global.cs.v2.u64 {%rd267, %rd268}, [%rd228];
LBB0_23:
add.s64 %rd230, %rd22, %rd25;
st.global.v2.u64 [%rd230], {%rd185, %rd186};
@%p39 bra LBB0_25;
add.s64 %rd56, %rd22, %rd241;
st.global.v2.u64 [%rd56], {%rd255, %rd256};
LBB0_25:
@%p40 bra LBB0_27;
add.s64 %rd57, %rd22, %rd242;
st.global.v2.u64 [%rd57], {%rd257, %rd258};
LBB0_27:
@%p41 bra LBB0_29;
add.s64 %rd58, %rd22, %rd243;
st.global.v2.u64 [%rd58], {%rd259, %rd260};
LBB0_29:
@%p42 bra LBB0_31;
add.s64 %rd59, %rd22, %rd244;
st.global.v2.u64 [%rd59], {%rd261, %rd262};
LBB0_31:
@%p43 bra LBB0_33;
add.s64 %rd60, %rd22, %rd245;
st.global.v2.u64 [%rd60], {%rd263, %rd264};
LBB0_33:
@%p44 bra LBB0_35;
add.s64 %rd61, %rd22, %rd246;
st.global.v2.u64 [%rd61], {%rd265, %rd266};
LBB0_35:
@%p45 bra LBB0_37;
add.s64 %rd62, %rd22, %rd247;
st.global.v2.u64 [%rd62], {%rd267, %rd268};
bra.uni LBB0_37;
LBB0_39:
setp.gt.u32 %p22, %r5, %r20;
@%p22 bra LBB0_96;
mov.u32 %r145, %r5;
bra.uni LBB0_41;
LBB0_69:
add.s32 %r145, %r111, %r17;
setp.gt.u32 %p37, %r145, %r20;
@%p37 bra LBB0_96;
LBB0_41:
cvt.u64.u32 %rd63, %r145;
add.s64 %rd169, %rd23, %rd63;
ld.global.cs.u32 %rd168, [%rd169];
add.s32 %r109, %r4, %r145;
setp.gt.u32 %p23, %r109, %r20;
cvt.u64.u32 %rd64, %r109;
mov.u32 %r152, 0;
mov.u32 %r146, %r152;
@%p23 bra LBB0_43;
add.s64 %rd171, %rd23, %rd64;
ld.global.cs.u32 %rd170, [%rd171];
cvt.u32.u64 %r146, %rd170;
LBB0_43:
cvt.u32.u64 %r111, %rd63;
add.s32 %r112, %r16, %r111;
setp.gt.u32 %p24, %r112, %r20;
cvt.u64.u32 %rd66, %r112;
mov.u32 %r147, %r152;
@%p24 bra LBB0_45;
add.s64 %rd173, %rd23, %rd66;
ld.global.cs.u32 %rd172, [%rd173];
cvt.u32.u64 %r147, %rd172;
LBB0_45:
add.s32 %r115, %r6, %r111;
setp.gt.u32 %p25, %r115, %r20;
cvt.u64.u32 %rd68, %r115;
mov.u32 %r148, %r152;
@%p25 bra LBB0_47;
add.s64 %rd175, %rd23, %rd68;
ld.global.cs.u32 %rd174, [%rd175];
cvt.u32.u64 %r148, %rd174;
LBB0_47:
add.s32 %r118, %r15, %r111;
setp.gt.u32 %p26, %r118, %r20;
cvt.u64.u32 %rd70, %r118;
mov.u32 %r149, %r152;
@%p26 bra LBB0_49;
add.s64 %rd177, %rd23, %rd70;
ld.global.cs.u32 %rd176, [%rd177];
cvt.u32.u64 %r149, %rd176;
LBB0_49:
add.s32 %r121, %r7, %r111;
setp.gt.u32 %p27, %r121, %r20;
cvt.u64.u32 %rd72, %r121;
mov.u32 %r150, %r152;
@%p27 bra LBB0_51;
add.s64 %rd179, %rd23, %rd72;
ld.global.cs.u32 %rd178, [%rd179];
cvt.u32.u64 %r150, %rd178;
LBB0_51:
add.s32 %r124, %r8, %r111;
setp.gt.u32 %p28, %r124, %r20;
cvt.u64.u32 %rd74, %r124;
mov.u32 %r151, %r152;
@%p28 bra LBB0_53;
add.s64 %rd181, %rd23, %rd74;
ld.global.cs.u32 %rd180, [%rd181];
cvt.u32.u64 %r151, %rd180;
LBB0_53:
add.s32 %r127, %r9, %r111;
setp.gt.u32 %p29, %r127, %r20;
cvt.u64.u32 %rd76, %r127;
@%p29 bra LBB0_55;
add.s64 %rd183, %rd23, %rd76;
ld.global.cs.u32 %rd182, [%rd183];
cvt.u32.u64 %r152, %rd182;
LBB0_55:
cvt.u32.u64 %r32, %rd168;
cvt.u32.u64 %r128, %rd64;
setp.gt.u32 %p30, %r128, %r20;
add.s64 %rd184, %rd22, %rd63;
st.global.u32 [%rd184], %r32;
@%p30 bra LBB0_57;
add.s64 %rd78, %rd22, %rd64;
st.global.u32 [%rd78], %r146;
LBB0_57:
cvt.u32.u64 %r129, %rd66;
setp.gt.u32 %p31, %r129, %r20;
@%p31 bra LBB0_59;
add.s64 %rd79, %rd22, %rd66;
st.global.u32 [%rd79], %r147;
LBB0_59:
cvt.u32.u64 %r130, %rd68;
setp.gt.u32 %p32, %r130, %r20;
@%p32 bra LBB0_61;
add.s64 %rd80, %rd22, %rd68;
st.global.u32 [%rd80], %r148;
LBB0_61:
cvt.u32.u64 %r131, %rd70;
setp.gt.u32 %p33, %r131, %r20;
@%p33 bra LBB0_63;
add.s64 %rd81, %rd22, %rd70;
st.global.u32 [%rd81], %r149;
LBB0_63:
cvt.u32.u64 %r132, %rd72;
setp.gt.u32 %p34, %r132, %r20;
@%p34 bra LBB0_65;
add.s64 %rd82, %rd22, %rd72;
st.global.u32 [%rd82], %r150;
LBB0_65:
cvt.u32.u64 %r133, %rd74;
setp.gt.u32 %p35, %r133, %r20;
@%p35 bra LBB0_67;
add.s64 %rd83, %rd22, %rd74;
st.global.u32 [%rd83], %r151;
LBB0_67:
cvt.u32.u64 %r134, %rd76;
setp.gt.u32 %p36, %r134, %r20;
@%p36 bra LBB0_69;
add.s64 %rd84, %rd22, %rd76;
st.global.u32 [%rd84], %r152;
bra.uni LBB0_69;
LBB0_78:
cvt.u32.u64 %r86, %rd15;
neg.s32 %r87, %r86;
and.b32 %r88, %r87, 3;
or.b32 %r50, %r88, 4;
sub.s32 %r89, %r20, %r50;
add.s32 %r90, %r89, -3;
and.b32 %r51, %r90, -4;
setp.ge.u32 %p7, %r5, %r51;
@%p7 bra LBB0_93;
mov.u32 %r143, 0;
cvt.u64.u32 %rd118, %r50;
add.s64 %rd119, %rd23, %rd118;
cvt.u32.u64 %r91, %rd119;
and.b32 %r52, %r91, 3;
and.b64 %rd89, %rd119, 288230376151711740;
add.s64 %rd90, %rd22, %rd118;
add.s64 %rd91, %rd89, 4;
shl.b32 %r92, %r52, 3;
cvt.u64.u32 %rd92, %r92;
mov.u32 %r154, %r5;
bra.uni LBB0_80;
LBB0_92:
add.s32 %r154, %r97, %r15;
setp.lt.u32 %p14, %r154, %r51;
@%p14 bra LBB0_80;
bra.uni LBB0_93;
LBB0_80:
cvt.u64.u32 %rd93, %r154;
add.s64 %rd121, %rd89, %rd93;
ld.global.cs.u32 %rd120, [%rd121];
add.s64 %rd123, %rd91, %rd93;
ld.global.cs.u32 %rd122, [%rd123];
cvt.u32.u64 %r94, %rd92;
add.s32 %r55, %r4, %r154;
setp.ge.u32 %p8, %r55, %r51;
cvt.u64.u32 %rd240, %r55;
mov.u32 %r155, %r143;
@%p8 bra LBB0_82;
add.s64 %rd129, %rd89, %rd240;
ld.global.cs.u32 %rd128, [%rd129];
and.b64 %rd133, %rd128, 4294967295;
add.s64 %rd131, %rd91, %rd240;
ld.global.cs.u32 %rd130, [%rd131];
shl.b64 %rd134, %rd130, 32;
or.b64 %rd135, %rd134, %rd133;
shr.u64 %rd136, %rd135, %r94;
cvt.u32.u64 %r155, %rd136;
LBB0_82:
cvt.u32.u64 %r97, %rd93;
add.s32 %r58, %r16, %r97;
setp.ge.u32 %p9, %r58, %r51;
cvt.u64.u32 %rd239, %r58;
mov.u32 %r156, %r143;
@%p9 bra LBB0_84;
add.s64 %rd138, %rd89, %rd239;
ld.global.cs.u32 %rd137, [%rd138];
and.b64 %rd142, %rd137, 4294967295;
add.s64 %rd140, %rd91, %rd239;
ld.global.cs.u32 %rd139, [%rd140];
shl.b64 %rd143, %rd139, 32;
or.b64 %rd144, %rd143, %rd142;
shr.u64 %rd145, %rd144, %r94;
cvt.u32.u64 %r156, %rd145;
LBB0_84:
add.s32 %r61, %r6, %r97;
setp.ge.u32 %p10, %r61, %r51;
cvt.u64.u32 %rd238, %r61;
mov.u32 %r157, %r143;
@%p10 bra LBB0_86;
add.s64 %rd147, %rd89, %rd238;
ld.global.cs.u32 %rd146, [%rd147];
and.b64 %rd151, %rd146, 4294967295;
add.s64 %rd149, %rd91, %rd238;
ld.global.cs.u32 %rd148, [%rd149];
shl.b64 %rd152, %rd148, 32;
or.b64 %rd153, %rd152, %rd151;
shr.u64 %rd154, %rd153, %r94;
cvt.u32.u64 %r157, %rd154;
LBB0_86:
and.b64 %rd124, %rd120, 4294967295;
shl.b64 %rd125, %rd122, 32;
or.b64 %rd126, %rd125, %rd124;
shr.u64 %rd127, %rd126, %r94;
cvt.u32.u64 %r54, %rd127;
add.s64 %rd155, %rd90, %rd93;
st.global.u32 [%rd155], %r54;
@%p8 bra LBB0_88;
add.s64 %rd94, %rd90, %rd240;
st.global.u32 [%rd94], %r155;
LBB0_88:
@%p9 bra LBB0_90;
add.s64 %rd95, %rd90, %rd239;
st.global.u32 [%rd95], %r156;
LBB0_90:
@%p10 bra LBB0_92;
add.s64 %rd96, %rd90, %rd238;
st.global.u32 [%rd96], %r157;
bra.uni LBB0_92;
LBB0_93:
sub.s32 %r65, %r21, %r51;
setp.le.u32 %p15, %r65, %r3;
@%p15 bra LBB0_96;
mov.u32 %r158, %r3;
LBB0_95:
setp.lt.u32 %p16, %r158, %r50;
selp.b32 %r103, 0, %r51, %p16;
add.s32 %r104, %r103, %r158;
cvt.u64.u32 %rd161, %r104;
add.s64 %rd162, %rd22, %rd161;
add.s64 %rd160, %rd23, %rd161;
ld.global.cs.u8 %rd159, [%rd160];
st.global.u8 [%rd162], %rd159;
add.s32 %r158, %r158, %r2;
setp.lt.u32 %p17, %r158, %r65;
@%p17 bra LBB0_95;
LBB0_96:
setp.gt.u32 %p55, %r20, 1022;
and.pred %p56, %p54, %p55;
@!%p56 bra LBB0_98;
bra.uni LBB0_97;
LBB0_97:
membar.gl;
bra.uni LBB0_98;
LBB0_99:
ret;
}
.visible .entry gpuferry_copy_inline(
.param .align 16 .b8 gpuferry_copy_inline_param_0[1040]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<55>;
.reg .b16 %rs<6>;
.reg .b32 %r<158>;
.reg .b64 %rd<264>;
mov.b64 %rd98, gpuferry_copy_inline_param_0;
mov.u64 %rd1, %rd98;
mov.u32 %r67, %ntid.x;
mov.u32 %r68, %ctaid.x;
mul.wide.u32 %rd99, %r67, %r68;
mov.u32 %r69, %tid.x;
cvt.u64.u32 %rd100, %r69;
add.s64 %rd2, %rd99, %rd100;
ld.param.v2.u32 {%r71, %r72}, [gpuferry_copy_inline_param_0];
cvt.u64.u32 %rd4, %r71;
shr.u64 %rd245, %rd2, %r72;
setp.ge.u64 %p1, %rd245, %rd4;
mov.u64 %rd247, 0;
mov.u64 %rd246, %rd247;
@%p1 bra LBB1_2;
shl.b64 %rd101, %rd245, 4;
add.s64 %rd102, %rd1, %rd101;
add.s64 %rd7, %rd102, 16;
ld.param.v2.u64 {%rd247, %rd246}, [%rd7];
LBB1_2:
@%p1 bra LBB1_97;
mov.u32 %r70, %nctaid.x;
mul.wide.u32 %rd3, %r67, %r70;
cvt.u64.u32 %rd5, %r72;
cvt.u32.u64 %r73, %rd5;
shr.u64 %rd12, %rd3, %r73;
cvt.u32.u64 %r74, %rd2;
mov.u32 %r75, 1;
shl.b32 %r1, %r75, %r73;
add.s32 %r76, %r1, -1;
and.b32 %r2, %r76, %r74;
shl.b32 %r3, %r1, 2;
shl.b32 %r4, %r2, 2;
mov.u32 %r77, 12;
shl.b32 %r5, %r77, %r73;
mov.u32 %r78, 20;
shl.b32 %r6, %r78, %r73;
mov.u32 %r79, 24;
shl.b32 %r7, %r79, %r73;
mov.u32 %r80, 28;
shl.b32 %r8, %r80, %r73;
shl.b32 %r9, %r2, 4;
mov.u32 %r81, 48;
shl.b32 %r10, %r81, %r73;
mov.u32 %r82, 80;
shl.b32 %r11, %r82, %r73;
mov.u32 %r83, 96;
shl.b32 %r12, %r83, %r73;
mov.u32 %r84, 112;
shl.b32 %r13, %r84, %r73;
shl.b32 %r14, %r1, 4;
shl.b32 %r15, %r1, 3;
shl.b32 %r16, %r1, 5;
shl.b32 %r17, %r1, 7;
shl.b32 %r18, %r1, 6;
mov.u16 %rs4, 0;
bra.uni LBB1_4;
LBB1_96:
setp.lt.u64 %p54, %rd245, %rd4;
@%p54 bra LBB1_4;
bra.uni LBB1_97;
LBB1_4:
mov.u64 %rd15, %rd247;
mov.u64 %rd14, %rd246;
add.s64 %rd245, %rd245, %rd12;
setp.ge.u64 %p3, %rd245, %rd4;
@%p3 bra LBB1_6;
shl.b64 %rd103, %rd245, 4;
add.s64 %rd104, %rd1, %rd103;
add.s64 %rd17, %rd104, 16;
ld.param.v2.u64 {%rd247, %rd246}, [%rd17];
LBB1_6:
and.b64 %rd22, %rd15, 144115188075855871;
and.b64 %rd23, %rd14, 144115188075855871;
shr.u64 %rd105, %rd15, 57;
shr.u64 %rd106, %rd14, 50;
and.b64 %rd107, %rd106, 16256;
or.b64 %rd108, %rd107, %rd105;
cvt.u32.u64 %r19, %rd108;
add.s32 %r20, %r19, 1;
or.b64 %rd109, %rd22, %rd23;
cvt.u64.u32 %rd110, %r20;
or.b64 %rd24, %rd109, %rd110;
and.b64 %rd111, %rd24, 15;
setp.ne.s64 %p4, %rd111, 0;
@%p4 bra LBB1_38;
bra.uni LBB1_7;
LBB1_38:
and.b64 %rd112, %rd24, 3;
setp.ne.s64 %p5, %rd112, 0;
@%p5 bra LBB1_70;
bra.uni LBB1_39;
LBB1_70:
setp.gt.u32 %p6, %r19, 14;
@%p6 bra LBB1_78;
setp.gt.u32 %p18, %r2, %r19;
@%p18 bra LBB1_96;
mov.u32 %r152, %r2;
bra.uni LBB1_73;
LBB1_77:
add.s32 %r152, %r105, %r1;
setp.gt.u32 %p21, %r152, %r19;
@%p21 bra LBB1_96;
LBB1_73:
cvt.u64.u32 %rd85, %r152;
add.s64 %rd159, %rd23, %rd85;
ld.global.cs.u8 %rd158, [%rd159];
add.s32 %r104, %r152, %r1;
setp.gt.u32 %p19, %r104, %r19;
cvt.u64.u32 %rd86, %r104;
mov.u16 %rs5, %rs4;
@%p19 bra LBB1_75;
add.s64 %rd161, %rd23, %rd86;
ld.global.cs.u8 %rd160, [%rd161];
cvt.u16.u64 %rs5, %rd160;
LBB1_75:
cvt.u16.u64 %rs1, %rd158;
cvt.u32.u64 %r105, %rd86;
setp.gt.u32 %p20, %r105, %r19;
add.s64 %rd162, %rd22, %rd85;
st.global.u8 [%rd162], %rs1;
@%p20 bra LBB1_77;
add.s64 %rd88, %rd22, %rd86;
st.global.u8 [%rd88], %rs5;
bra.uni LBB1_77;
LBB1_7:
setp.gt.u32 %p38, %r9, %r19;
@%p38 bra LBB1_96;
mov.u32 %r143, %r9;
bra.uni LBB1_9;
LBB1_37:
add.s32 %r143, %r135, %r17;
setp.gt.u32 %p53, %r143, %r19;
@%p53 bra LBB1_96;
LBB1_9:
cvt.u64.u32 %rd25, %r143;
add.s64 %rd182, %rd23, %rd25;
ld.global.cs.v2.u64 {%rd180, %rd181}, [%rd182];
add.s32 %r22, %r14, %r143;
setp.gt.u32 %p39, %r22, %r19;
mov.u64 %rd262, 0;
cvt.u64.u32 %rd236, %r22;
mov.u64 %rd250, %rd262;
mov.u64 %rd251, %rd262;
@%p39 bra LBB1_11;
add.s64 %rd187, %rd23, %rd236;
ld.global.cs.v2.u64 {%rd250, %rd251}, [%rd187];
LBB1_11:
cvt.u32.u64 %r135, %rd25;
add.s32 %r23, %r16, %r135;
setp.gt.u32 %p40, %r23, %r19;
cvt.u64.u32 %rd237, %r23;
mov.u64 %rd252, %rd262;
mov.u64 %rd253, %rd262;
@%p40 bra LBB1_13;
add.s64 %rd193, %rd23, %rd237;
ld.global.cs.v2.u64 {%rd252, %rd253}, [%rd193];
LBB1_13:
add.s32 %r24, %r10, %r135;
setp.gt.u32 %p41, %r24, %r19;
cvt.u64.u32 %rd238, %r24;
mov.u64 %rd254, %rd262;
mov.u64 %rd255, %rd262;
@%p41 bra LBB1_15;
add.s64 %rd199, %rd23, %rd238;
ld.global.cs.v2.u64 {%rd254, %rd255}, [%rd199];
LBB1_15:
add.s32 %r25, %r18, %r135;
setp.gt.u32 %p42, %r25, %r19;
cvt.u64.u32 %rd239, %r25;
mov.u64 %rd256, %rd262;
mov.u64 %rd257, %rd262;
@%p42 bra LBB1_17;
add.s64 %rd205, %rd23, %rd239;
ld.global.cs.v2.u64 {%rd256, %rd257}, [%rd205];
LBB1_17:
add.s32 %r26, %r11, %r135;
setp.gt.u32 %p43, %r26, %r19;
cvt.u64.u32 %rd240, %r26;
mov.u64 %rd258, %rd262;
mov.u64 %rd259, %rd262;
@%p43 bra LBB1_19;
add.s64 %rd211, %rd23, %rd240;
ld.global.cs.v2.u64 {%rd258, %rd259}, [%rd211];
LBB1_19:
add.s32 %r27, %r12, %r135;
setp.gt.u32 %p44, %r27, %r19;
cvt.u64.u32 %rd241, %r27;
mov.u64 %rd260, %rd262;
mov.u64 %rd261, %rd262;
@%p44 bra LBB1_21;
add.s64 %rd217, %rd23, %rd241;
ld.global.cs.v2.u64 {%rd260, %rd261}, [%rd217];
LBB1_21:
add.s32 %r28, %r13, %r135;
setp.gt.u32 %p45, %r28, %r19;
cvt.u64.u32 %rd242, %r28;
mov.u64 %rd263, %rd262;
@%p45 bra LBB1_23;
add.s64 %rd223, %rd23, %rd242;
ld.global.cs.v2.u64 {%rd262, %rd263}, [%rd223];
LBB1_23:
add.s64 %rd225, %rd22, %rd25;
st.global.v2.u64 [%rd225], {%rd180, %rd181};
@%p39 bra LBB1_25;
add.s64 %rd56, %rd22, %rd236;
st.global.v2.u64 [%rd56], {%rd250, %rd251};
LBB1_25:
@%p40 bra LBB1_27;
add.s64 %rd57, %rd22, %rd237;
st.global.v2.u64 [%rd57], {%rd252, %rd253};
LBB1_27:
@%p41 bra LBB1_29;
add.s64 %rd58, %rd22, %rd238;
st.global.v2.u64 [%rd58], {%rd254, %rd255};
LBB1_29:
@%p42 bra LBB1_31;
add.s64 %rd59, %rd22, %rd239;
st.global.v2.u64 [%rd59], {%rd256, %rd257};
LBB1_31:
@%p43 bra LBB1_33;
add.s64 %rd60, %rd22, %rd240;
st.global.v2.u64 [%rd60], {%rd258, %rd259};
LBB1_33:
@%p44 bra LBB1_35;
add.s64 %rd61, %rd22, %rd241;
st.global.v2.u64 [%rd61], {%rd260, %rd261};
LBB1_35:
@%p45 bra LBB1_37;
add.s64 %rd62, %rd22, %rd242;
st.global.v2.u64 [%rd62], {%rd262, %rd263};
bra.uni LBB1_37;
LBB1_39:
setp.gt.u32 %p22, %r4, %r19;
@%p22 bra LBB1_96;
mov.u32 %r144, %r4;
bra.uni LBB1_41;
LBB1_69:
add.s32 %r144, %r110, %r16;
setp.gt.u32 %p37, %r144, %r19;
@%p37 bra LBB1_96;
LBB1_41:
cvt.u64.u32 %rd63, %r144;
add.s64 %rd164, %rd23, %rd63;
ld.global.cs.u32 %rd163, [%rd164];
add.s32 %r108, %r3, %r144;
setp.gt.u32 %p23, %r108, %r19;
cvt.u64.u32 %rd64, %r108;
mov.u32 %r151, 0;
mov.u32 %r145, %r151;
@%p23 bra LBB1_43;
add.s64 %rd166, %rd23, %rd64;
ld.global.cs.u32 %rd165, [%rd166];
cvt.u32.u64 %r145, %rd165;
LBB1_43:
cvt.u32.u64 %r110, %rd63;
add.s32 %r111, %r15, %r110;
setp.gt.u32 %p24, %r111, %r19;
cvt.u64.u32 %rd66, %r111;
mov.u32 %r146, %r151;
@%p24 bra LBB1_45;
add.s64 %rd168, %rd23, %rd66;
ld.global.cs.u32 %rd167, [%rd168];
cvt.u32.u64 %r146, %rd167;
LBB1_45:
add.s32 %r114, %r5, %r110;
setp.gt.u32 %p25, %r114, %r19;
cvt.u64.u32 %rd68, %r114;
mov.u32 %r147, %r151;
@%p25 bra LBB1_47;
add.s64 %rd170, %rd23, %rd68;
ld.global.cs.u32 %rd169, [%rd170];
cvt.u32.u64 %r147, %rd169;
LBB1_47:
add.s32 %r117, %r14, %r110;
setp.gt.u32 %p26, %r117, %r19;
cvt.u64.u32 %rd70, %r117;
mov.u32 %r148, %r151;
@%p26 bra LBB1_49;
add.s64 %rd172, %rd23, %rd70;
ld.global.cs.u32 %rd171, [%rd172];
cvt.u32.u64 %r148, %rd171;
LBB1_49:
add.s32 %r120, %r6, %r110;
setp.gt.u32 %p27, %r120, %r19;
cvt.u64.u32 %rd72, %r120;
mov.u32 %r149, %r151;
@%p27 bra LBB1_51;
add.s64 %rd174, %rd23, %rd72;
ld.global.cs.u32 %rd173, [%rd174];
cvt.u32.u64 %r149, %rd173;
LBB1_51:
add.s32 %r123, %r7, %r110;
setp.gt.u32 %p28, %r123, %r19;
cvt.u64.u32 %rd74, %r123;
mov.u32 %r150, %r151;
@%p28 bra LBB1_53;
add.s64 %rd176, %rd23, %rd74;
ld.global.cs.u32 %rd175, [%rd176];
cvt.u32.u64 %r150, %rd175;
LBB1_53:
add.s32 %r126, %r8, %r110;
setp.gt.u32 %p29, %r126, %r19;
cvt.u64.u32 %rd76, %r126;
@%p29 bra LBB1_55;
add.s64 %rd178, %rd23, %rd76;
ld.global.cs.u32 %rd177, [%rd178];
cvt.u32.u64 %r151, %rd177;
LBB1_55:
cvt.u32.u64 %r31, %rd163;
cvt.u32.u64 %r127, %rd64;
setp.gt.u32 %p30, %r127, %r19;
add.s64 %rd179, %rd22, %rd63;
st.global.u32 [%rd179], %r31;
@%p30 bra LBB1_57;
add.s64 %rd78, %rd22, %rd64;
st.global.u32 [%rd78], %r145;
LBB1_57:
cvt.u32.u64 %r128, %rd66;
setp.gt.u32 %p31, %r128, %r19;
@%p31 bra LBB1_59;
add.s64 %rd79, %rd22, %rd66;
st.global.u32 [%rd79], %r146;
LBB1_59:
cvt.u32.u64 %r129, %rd68;
setp.gt.u32 %p32, %r129, %r19;
@%p32 bra LBB1_61;
add.s64 %rd80, %rd22, %rd68;
st.global.u32 [%rd80], %r147;
LBB1_61:
cvt.u32.u64 %r130, %rd70;
setp.gt.u32 %p33, %r130, %r19;
@%p33 bra LBB1_63;
add.s64 %rd81, %rd22, %rd70;
st.global.u32 [%rd81], %r148;
LBB1_63:
cvt.u32.u64 %r131, %rd72;
setp.gt.u32 %p34, %r131, %r19;
@%p34 bra LBB1_65;
add.s64 %rd82, %rd22, %rd72;
st.global.u32 [%rd82], %r149;
LBB1_65:
cvt.u32.u64 %r132, %rd74;
setp.gt.u32 %p35, %r132, %r19;
@%p35 bra LBB1_67;
add.s64 %rd83, %rd22, %rd74;
st.global.u32 [%rd83], %r150;
LBB1_67:
cvt.u32.u64 %r133, %rd76;
setp.gt.u32 %p36, %r133, %r19;
@%p36 bra LBB1_69;
add.s64 %rd84, %rd22, %rd76;
st.global.u32 [%rd84], %r151;
bra.uni LBB1_69;
LBB1_78:
cvt.u32.u64 %r85, %rd15;
neg.s32 %r86, %r85;
and.b32 %r87, %r86, 3;
or.b32 %r49, %r87, 4;
sub.s32 %r88, %r19, %r49;
add.s32 %r89, %r88, -3;
and.b32 %r50, %r89, -4;
setp.ge.u32 %p7, %r4, %r50;
@%p7 bra LBB1_93;
mov.u32 %r142, 0;
cvt.u64.u32 %rd113, %r49;
add.s64 %rd114, %rd23, %rd113;
cvt.u32.u64 %r90, %rd114;
and.b32 %r51, %r90, 3;
and.b64 %rd89, %rd114, 288230376151711740;
add.s64 %rd90, %rd22, %rd113;
add.s64 %rd91, %rd89, 4;
shl.b32 %r91, %r51, 3;
cvt.u64.u32 %rd92, %r91;
mov.u32 %r153, %r4;
bra.uni LBB1_80;
LBB1_92:
add.s32 %r153, %r96, %r14;
setp.lt.u32 %p14, %r153, %r50;
@%p14 bra LBB1_80;
bra.uni LBB1_93;
LBB1_80:
cvt.u64.u32 %rd93, %r153;
add.s64 %rd116, %rd89, %rd93;
ld.global.cs.u32 %rd115, [%rd116];
add.s64 %rd118, %rd91, %rd93;
ld.global.cs.u32 %rd117, [%rd118];
cvt.u32.u64 %r93, %rd92;
add.s32 %r54, %r3, %r153;
setp.ge.u32 %p8, %r54, %r50;
cvt.u64.u32 %rd235, %r54;
mov.u32 %r154, %r142;
@%p8 bra LBB1_82;
add.s64 %rd124, %rd89, %rd235;
ld.global.cs.u32 %rd123, [%rd124];
and.b64 %rd128, %rd123, 4294967295;
add.s64 %rd126, %rd91, %rd235;
ld.global.cs.u32 %rd125, [%rd126];
shl.b64 %rd129, %rd125, 32;
or.b64 %rd130, %rd129, %rd128;
shr.u64 %rd131, %rd130, %r93;
cvt.u32.u64 %r154, %rd131;
LBB1_82:
cvt.u32.u64 %r96, %rd93;
add.s32 %r57, %r15, %r96;
setp.ge.u32 %p9, %r57, %r50;
cvt.u64.u32 %rd234, %r57;
mov.u32 %r155, %r142;
@%p9 bra LBB1_84;
add.s64 %rd133, %rd89, %rd234;
ld.global.cs.u32 %rd132, [%rd133];
and.b64 %rd137, %rd132, 4294967295;
add.s64 %rd135, %rd91, %rd234;
ld.global.cs.u32 %rd134, [%rd135];
shl.b64 %rd138, %rd134, 32;
or.b64 %rd139, %rd138, %rd137;
shr.u64 %rd140, %rd139, %r93;
cvt.u32.u64 %r155, %rd140;
LBB1_84:
add.s32 %r60, %r5, %r96;
setp.ge.u32 %p10, %r60, %r50;
cvt.u64.u32 %rd233, %r60;
mov.u32 %r156, %r142;
@%p10 bra LBB1_86;
add.s64 %rd142, %rd89, %rd233;
ld.global.cs.u32 %rd141, [%rd142];
and.b64 %rd146, %rd141, 4294967295;
add.s64 %rd144, %rd91, %rd233;
ld.global.cs.u32 %rd143, [%rd144];
shl.b64 %rd147, %rd143, 32;
or.b64 %rd148, %rd147, %rd146;
shr.u64 %rd149, %rd148, %r93;
cvt.u32.u64 %r156, %rd149;
LBB1_86:
and.b64 %rd119, %rd115, 4294967295;
shl.b64 %rd120, %rd117, 32;
or.b64 %rd121, %rd120, %rd119;
shr.u64 %rd122, %rd121, %r93;
cvt.u32.u64 %r53, %rd122;
add.s64 %rd150, %rd90, %rd93;
st.global.u32 [%rd150], %r53;
@%p8 bra LBB1_88;
add.s64 %rd94, %rd90, %rd235;
st.global.u32 [%rd94], %r154;
LBB1_88:
@%p9 bra LBB1_90;
add.s64 %rd95, %rd90, %rd234;
st.global.u32 [%rd95], %r155;
LBB1_90:
@%p10 bra LBB1_92;
add.s64 %rd96, %rd90, %rd233;
st.global.u32 [%rd96], %r156;
bra.uni LBB1_92;
LBB1_93:
sub.s32 %r64, %r20, %r50;
setp.le.u32 %p15, %r64, %r2;
@%p15 bra LBB1_96;
mov.u32 %r157, %r2;
LBB1_95:
setp.lt.u32 %p16, %r157, %r49;
selp.b32 %r102, 0, %r50, %p16;
add.s32 %r103, %r102, %r157;
cvt.u64.u32 %rd156, %r103;
add.s64 %rd157, %rd22, %rd156;
add.s64 %rd155, %rd23, %rd156;
ld.global.cs.u8 %rd154, [%rd155];
st.global.u8 [%rd157], %rd154;
add.s32 %r157, %r157, %r1;
setp.lt.u32 %p17, %r157, %r64;
@%p17 bra LBB1_95;
bra.uni LBB1_96;
LBB1_97:
ret;
}
.visible .entry gpuferry_copy_box(
.param .align 8 .b8 gpuferry_copy_box_param_0[248]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<80>;
.reg .b16 %rs<33>;
.reg .b32 %r<67>;
.reg .b64 %rd<312>;
mov.u32 %r21, %ntid.x;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd133, %r21, %r22;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd134, %r23;
add.s64 %rd259, %rd133, %rd134;
ld.param.u64 %rd4, [gpuferry_copy_box_param_0+24];
setp.ge.u64 %p1, %rd259, %rd4;
@%p1 bra LBB2_136;
mov.b64 %rd132, gpuferry_copy_box_param_0;
mov.u64 %rd1, %rd132;
mov.u32 %r24, %nctaid.x;
mul.wide.u32 %rd3, %r21, %r24;
add.s64 %rd89, %rd1, 72;
ld.param.u64 %rd6, [%rd1+16];
ld.param.u64 %rd7, [%rd1+32];
ld.param.v2.u32 {%r1, %r2}, [%rd1+40];
ld.param.u64 %rd8, [%rd1];
ld.param.v2.u32 {%r3, %r4}, [%rd1+48];
ld.param.u64 %rd9, [%rd1+8];
cvt.u32.u64 %r25, %rd7;
setp.eq.s32 %p4, %r2, 0;
setp.eq.s32 %p8, %r4, 0;
setp.eq.s32 %p9, %r3, 0;
mov.u16 %rs17, 0;
bra.uni LBB2_2;
LBB2_135:
add.s64 %rd259, %rd83, %rd3;
setp.lt.u64 %p79, %rd259, %rd4;
@%p79 bra LBB2_2;
bra.uni LBB2_136;
LBB2_2:
cvt.u64.u32 %rd11, %r1;
setp.ge.u64 %p2, %rd259, %rd4;
mov.u64 %rd105, 0;
mov.u64 %rd33, %rd105;
mov.u64 %rd34, %rd105;
@%p2 bra LBB2_14;
add.s64 %rd12, %rd6, %rd259;
or.b64 %rd136, %rd12, %rd7;
and.b64 %rd137, %rd136, -4294967296;
setp.ne.s64 %p3, %rd137, 0;
@%p3 bra LBB2_5;
bra.uni LBB2_4;
LBB2_5:
div.u64 %rd265, %rd12, %rd7;
bra.uni LBB2_6;
LBB2_4:
cvt.u32.u64 %r26, %rd12;
div.u32 %r27, %r26, %r25;
cvt.u64.u32 %rd265, %r27;
LBB2_6:
mul.lo.s64 %rd138, %rd265, %rd7;
sub.s64 %rd139, %rd12, %rd138;
mul.lo.s64 %rd266, %rd139, %rd11;
mov.u64 %rd267, %rd266;
@%p4 bra LBB2_13;
mov.u32 %r59, 0;
mov.u64 %rd261, %rd89;
mov.u64 %rd267, %rd266;
bra.uni LBB2_8;
LBB2_11:
div.u64 %rd265, %rd19, %rd22;
LBB2_12:
mul.lo.s64 %rd143, %rd265, %rd22;
sub.s64 %rd144, %rd19, %rd143;
ld.param.u64 %rd145, [%rd261+-8];
mul.lo.s64 %rd146, %rd144, %rd145;
add.s64 %rd267, %rd146, %rd267;
ld.param.u64 %rd147, [%rd261];
mul.lo.s64 %rd148, %rd144, %rd147;
add.s64 %rd266, %rd148, %rd266;
add.s64 %rd261, %rd261, 24;
setp.ne.s32 %p7, %r2, %r59;
@%p7 bra LBB2_8;
bra.uni LBB2_13;
LBB2_8:
.pragma "nounroll";
mov.u64 %rd19, %rd265;
ld.param.u64 %rd22, [%rd261+-16];
add.s32 %r59, %r59, 1;
setp.ge.u32 %p5, %r59, %r2;
mov.u64 %rd265, 0;
@%p5 bra LBB2_12;
or.b64 %rd141, %rd19, %rd22;
and.b64 %rd142, %rd141, -4294967296;
setp.ne.s64 %p6, %rd142, 0;
@%p6 bra LBB2_11;
cvt.u32.u64 %r29, %rd22;
cvt.u32.u64 %r30, %rd19;
div.u32 %r31, %r30, %r29;
cvt.u64.u32 %rd265, %r31;
bra.uni LBB2_12;
LBB2_13:
mul.lo.s64 %rd149, %rd259, %rd11;
selp.b64 %rd150, %rd267, %rd149, %p9;
add.s64 %rd33, %rd150, %rd8;
selp.b64 %rd151, %rd266, %rd149, %p8;
add.s64 %rd34, %rd151, %rd9;
LBB2_14:
add.s64 %rd35, %rd259, %rd3;
setp.ge.u64 %p10, %rd35, %rd4;
mov.u64 %rd57, %rd105;
mov.u64 %rd58, %rd105;
@%p10 bra LBB2_26;
add.s64 %rd36, %rd6, %rd35;
or.b64 %rd153, %rd36, %rd7;
and.b64 %rd154, %rd153, -4294967296;
setp.ne.s64 %p11, %rd154, 0;
@%p11 bra LBB2_17;
bra.uni LBB2_16;
LBB2_17:
div.u64 %rd275, %rd36, %rd7;
bra.uni LBB2_18;
LBB2_16:
cvt.u32.u64 %r33, %rd36;
div.u32 %r34, %r33, %r25;
cvt.u64.u32 %rd275, %r34;
LBB2_18:
mul.lo.s64 %rd155, %rd275, %rd7;
sub.s64 %rd156, %rd36, %rd155;
mul.lo.s64 %rd276, %rd156, %rd11;
mov.u64 %rd277, %rd276;
@%p4 bra LBB2_25;
mov.u32 %r60, 0;
mov.u64 %rd271, %rd89;
mov.u64 %rd277, %rd276;
bra.uni LBB2_20;
LBB2_23:
div.u64 %rd275, %rd43, %rd46;
LBB2_24:
mul.lo.s64 %rd160, %rd275, %rd46;
sub.s64 %rd161, %rd43, %rd160;
ld.param.u64 %rd162, [%rd271+-8];
mul.lo.s64 %rd163, %rd161, %rd162;
add.s64 %rd277, %rd163, %rd277;
ld.param.u64 %rd164, [%rd271];
mul.lo.s64 %rd165, %rd161, %rd164;
add.s64 %rd276, %rd165, %rd276;
add.s64 %rd271, %rd271, 24;
setp.ne.s32 %p15, %r2, %r60;
@%p15 bra LBB2_20;
bra.uni LBB2_25;
LBB2_20:
.pragma "nounroll";
mov.u64 %rd43, %rd275;
ld.param.u64 %rd46, [%rd271+-16];
add.s32 %r60, %r60, 1;
setp.ge.u32 %p13, %r60, %r2;
mov.u64 %rd275, 0;
@%p13 bra LBB2_24;
or.b64 %rd158, %rd43, %rd46;
and.b64 %rd159, %rd158, -4294967296;
setp.ne.s64 %p14, %rd159, 0;
@%p14 bra LBB2_23;
cvt.u32.u64 %r36, %rd46;
cvt.u32.u64 %r37, %rd43;
div.u32 %r38, %r37, %r36;
cvt.u64.u32 %rd275, %r38;
bra.uni LBB2_24;
LBB2_25:
mul.lo.s64 %rd166, %rd35, %rd11;
selp.b64 %rd167, %rd277, %rd166, %p9;
add.s64 %rd57, %rd167, %rd8;
selp.b64 %rd168, %rd276, %rd166, %p8;
add.s64 %rd58, %rd168, %rd9;
LBB2_26:
add.s64 %rd59, %rd35, %rd3;
setp.ge.u64 %p18, %rd59, %rd4;
mov.u64 %rd81, %rd105;
mov.u64 %rd82, %rd105;
@%p18 bra LBB2_38;
add.s64 %rd60, %rd6, %rd59;
or.b64 %rd170, %rd60, %rd7;
and.b64 %rd171, %rd170, -4294967296;
setp.ne.s64 %p19, %rd171, 0;
@%p19 bra LBB2_29;
bra.uni LBB2_28;
LBB2_29:
div.u64 %rd285, %rd60, %rd7;
bra.uni LBB2_30;
LBB2_28:
cvt.u32.u64 %r40, %rd60;
div.u32 %r41, %r40, %r25;
cvt.u64.u32 %rd285, %r41;
LBB2_30:
mul.lo.s64 %rd172, %rd285, %rd7;
sub.s64 %rd173, %rd60, %rd172;
mul.lo.s64 %rd286, %rd173, %rd11;
mov.u64 %rd287, %rd286;
@%p4 bra LBB2_37;
mov.u32 %r61, 0;
mov.u64 %rd281, %rd89;
mov.u64 %rd287, %rd286;
bra.uni LBB2_32;
LBB2_35:
div.u64 %rd285, %rd67, %rd70;
LBB2_36:
mul.lo.s64 %rd177, %rd285, %rd70;
sub.s64 %rd178, %rd67, %rd177;
ld.param.u64 %rd179, [%rd281+-8];
mul.lo.s64 %rd180, %rd178, %rd179;
add.s64 %rd287, %rd180, %rd287;
ld.param.u64 %rd181, [%rd281];
mul.lo.s64 %rd182, %rd178, %rd181;
add.s64 %rd286, %rd182, %rd286;
add.s64 %rd281, %rd281, 24;
setp.ne.s32 %p23, %r2, %r61;
@%p23 bra LBB2_32;
bra.uni LBB2_37;
LBB2_32:
.pragma "nounroll";
mov.u64 %rd67, %rd285;
ld.param.u64 %rd70, [%rd281+-16];
add.s32 %r61, %r61, 1;
setp.ge.u32 %p21, %r61, %r2;
mov.u64 %rd285, 0;
@%p21 bra LBB2_36;
or.b64 %rd175, %rd67, %rd70;
and.b64 %rd176, %rd175, -4294967296;
setp.ne.s64 %p22, %rd176, 0;
@%p22 bra LBB2_35;
cvt.u32.u64 %r43, %rd70;
cvt.u32.u64 %r44, %rd67;
div.u32 %r45, %r44, %r43;
cvt.u64.u32 %rd285, %r45;
bra.uni LBB2_36;
LBB2_37:
mul.lo.s64 %rd183, %rd59, %rd11;
selp.b64 %rd184, %rd287, %rd183, %p9;
add.s64 %rd81, %rd184, %rd8;
selp.b64 %rd185, %rd286, %rd183, %p8;
add.s64 %rd82, %rd185, %rd9;
LBB2_38:
add.s64 %rd83, %rd59, %rd3;
setp.ge.u64 %p26, %rd83, %rd4;
mov.u64 %rd106, %rd105;
@%p26 bra LBB2_50;
add.s64 %rd84, %rd6, %rd83;
or.b64 %rd187, %rd84, %rd7;
and.b64 %rd188, %rd187, -4294967296;
setp.ne.s64 %p27, %rd188, 0;
@%p27 bra LBB2_41;
bra.uni LBB2_40;
LBB2_41:
div.u64 %rd295, %rd84, %rd7;
bra.uni LBB2_42;
LBB2_40:
cvt.u32.u64 %r47, %rd84;
div.u32 %r48, %r47, %r25;
cvt.u64.u32 %rd295, %r48;
LBB2_42:
mul.lo.s64 %rd189, %rd295, %rd7;
sub.s64 %rd190, %rd84, %rd189;
mul.lo.s64 %rd296, %rd190, %rd11;
mov.u64 %rd297, %rd296;
@%p4 bra LBB2_49;
mov.u32 %r62, 0;
mov.u64 %rd291, %rd89;
mov.u64 %rd297, %rd296;
bra.uni LBB2_44;
LBB2_47:
div.u64 %rd295, %rd91, %rd94;
LBB2_48:
mul.lo.s64 %rd194, %rd295, %rd94;
sub.s64 %rd195, %rd91, %rd194;
ld.param.u64 %rd196, [%rd291+-8];
mul.lo.s64 %rd197, %rd195, %rd196;
add.s64 %rd297, %rd197, %rd297;
ld.param.u64 %rd198, [%rd291];
mul.lo.s64 %rd199, %rd195, %rd198;
add.s64 %rd296, %rd199, %rd296;
add.s64 %rd291, %rd291, 24;
setp.ne.s32 %p31, %r2, %r62;
@%p31 bra LBB2_44;
bra.uni LBB2_49;
LBB2_44:
.pragma "nounroll";
mov.u64 %rd91, %rd295;
ld.param.u64 %rd94, [%rd291+-16];
add.s32 %r62, %r62, 1;
setp.ge.u32 %p29, %r62, %r2;
mov.u64 %rd295, 0;
@%p29 bra LBB2_48;
or.b64 %rd192, %rd91, %rd94;
and.b64 %rd193, %rd192, -4294967296;
setp.ne.s64 %p30, %rd193, 0;
@%p30 bra LBB2_47;
cvt.u32.u64 %r50, %rd94;
cvt.u32.u64 %r51, %rd91;
div.u32 %r52, %r51, %r50;
cvt.u64.u32 %rd295, %r52;
bra.uni LBB2_48;
LBB2_49:
mul.lo.s64 %rd200, %rd83, %rd11;
selp.b64 %rd201, %rd297, %rd200, %p9;
add.s64 %rd105, %rd201, %rd8;
selp.b64 %rd202, %rd296, %rd200, %p8;
add.s64 %rd106, %rd202, %rd9;
LBB2_50:
add.s32 %r54, %r1, -2;
shf.l.wrap.b32 %r53, %r54, %r54, 31;
setp.gt.s32 %p34, %r53, 2;
@%p34 bra LBB2_69;
setp.eq.s32 %p37, %r53, 0;
@%p37 bra LBB2_103;
setp.eq.s32 %p38, %r53, 1;
@%p38 bra LBB2_53;
bra.uni LBB2_119;
LBB2_53:
setp.eq.s64 %p47, %rd34, 0;
mov.u32 %r66, 0;
mov.u32 %r63, %r66;
@%p47 bra LBB2_55;
ld.global.cs.u32 %rd211, [%rd34];
cvt.u32.u64 %r63, %rd211;
LBB2_55:
setp.eq.s64 %p48, %rd58, 0;
mov.u32 %r64, %r66;
@%p48 bra LBB2_57;
ld.global.cs.u32 %rd213, [%rd58];
cvt.u32.u64 %r64, %rd213;
LBB2_57:
setp.eq.s64 %p49, %rd82, 0;
mov.u32 %r65, %r66;
@%p49 bra LBB2_59;
ld.global.cs.u32 %rd215, [%rd82];
cvt.u32.u64 %r65, %rd215;
LBB2_59:
setp.eq.s64 %p50, %rd106, 0;
@%p50 bra LBB2_61;
ld.global.cs.u32 %rd217, [%rd106];
cvt.u32.u64 %r66, %rd217;
LBB2_61:
@%p47 bra LBB2_63;
st.global.u32 [%rd33], %r63;
LBB2_63:
@%p48 bra LBB2_65;
st.global.u32 [%rd57], %r64;
LBB2_65:
@%p49 bra LBB2_67;
st.global.u32 [%rd81], %r65;
LBB2_67:
@%p50 bra LBB2_135;
st.global.u32 [%rd105], %r66;
bra.uni LBB2_135;
LBB2_69:
setp.eq.s32 %p35, %r53, 3;
@%p35 bra LBB2_87;
setp.ne.s32 %p36, %r53, 7;
@%p36 bra LBB2_119;
setp.eq.s64 %p63, %rd34, 0;
mov.u64 %rd306, 0;
mov.u64 %rd300, %rd306;
mov.u64 %rd301, %rd306;
@%p63 bra LBB2_73;
ld.global.cs.v2.u64 {%rd300, %rd301}, [%rd34];
LBB2_73:
setp.eq.s64 %p64, %rd58, 0;
mov.u64 %rd302, %rd306;
mov.u64 %rd303, %rd306;
@%p64 bra LBB2_75;
ld.global.cs.v2.u64 {%rd302, %rd303}, [%rd58];
LBB2_75:
setp.eq.s64 %p65, %rd82, 0;
mov.u64 %rd304, %rd306;
mov.u64 %rd305, %rd306;
@%p65 bra LBB2_77;
ld.global.cs.v2.u64 {%rd304, %rd305}, [%rd82];
LBB2_77:
setp.eq.s64 %p66, %rd106, 0;
mov.u64 %rd307, %rd306;
@%p66 bra LBB2_79;
ld.global.cs.v2.u64 {%rd306, %rd307}, [%rd106];
LBB2_79:
@%p63 bra LBB2_81;
st.global.v2.u64 [%rd33], {%rd300, %rd301};
LBB2_81:
@%p64 bra LBB2_83;
st.global.v2.u64 [%rd57], {%rd302, %rd303};
LBB2_83:
@%p65 bra LBB2_85;
st.global.v2.u64 [%rd81], {%rd304, %rd305};
LBB2_85:
@%p66 bra LBB2_135;
st.global.v2.u64 [%rd105], {%rd306, %rd307};
bra.uni LBB2_135;
LBB2_103:
setp.eq.s64 %p39, %rd34, 0;
mov.u16 %rs25, %rs17;
@%p39 bra LBB2_105;
ld.global.cs.u16 %rd203, [%rd34];
cvt.u16.u64 %rs25, %rd203;
LBB2_105:
setp.eq.s64 %p40, %rd58, 0;
mov.u16 %rs26, %rs17;
@%p40 bra LBB2_107;
ld.global.cs.u16 %rd205, [%rd58];
cvt.u16.u64 %rs26, %rd205;
LBB2_107:
setp.eq.s64 %p41, %rd82, 0;
mov.u16 %rs27, %rs17;
@%p41 bra LBB2_109;
ld.global.cs.u16 %rd207, [%rd82];
cvt.u16.u64 %rs27, %rd207;
LBB2_109:
setp.eq.s64 %p42, %rd106, 0;
mov.u16 %rs28, %rs17;
@%p42 bra LBB2_111;
ld.global.cs.u16 %rd209, [%rd106];
cvt.u16.u64 %rs28, %rd209;
LBB2_111:
@%p39 bra LBB2_113;
st.global.u16 [%rd33], %rs25;
LBB2_113:
@%p40 bra LBB2_115;
st.global.u16 [%rd57], %rs26;
LBB2_115:
@%p41 bra LBB2_117;
st.global.u16 [%rd81], %rs27;
LBB2_117:
@%p42 bra LBB2_135;
st.global.u16 [%rd105], %rs28;
bra.uni LBB2_135;
LBB2_87:
setp.eq.s64 %p55, %rd34, 0;
mov.u64 %rd311, 0;
mov.u64 %rd308, %rd311;
@%p55 bra LBB2_89;
ld.global.cs.u64 %rd308, [%rd34];
LBB2_89:
setp.eq.s64 %p56, %rd58, 0;
mov.u64 %rd309, %rd311;
@%p56 bra LBB2_91;
ld.global.cs.u64 %rd309, [%rd58];
LBB2_91:
setp.eq.s64 %p57, %rd82, 0;
mov.u64 %rd310, %rd311;
@%p57 bra LBB2_93;
ld.global.cs.u64 %rd310, [%rd82];
LBB2_93:
setp.eq.s64 %p58, %rd106, 0;
@%p58 bra LBB2_95;
ld.global.cs.u64 %rd311, [%rd106];
LBB2_95:
@%p55 bra LBB2_97;
st.global.u64 [%rd33], %rd308;
LBB2_97:
@%p56 bra LBB2_99;
st.global.u64 [%rd57], %rd309;
LBB2_99:
@%p57 bra LBB2_101;
st.global.u64 [%rd81], %rd310;
LBB2_101:
@%p58 bra LBB2_135;
st.global.u64 [%rd105], %rd311;
bra.uni LBB2_135;
LBB2_119:
setp.eq.s64 %p71, %rd34, 0;
mov.u16 %rs32, 0;
mov.u16 %rs29, %rs32;
@%p71 bra LBB2_121;
ld.global.cs.u8 %rd251, [%rd34];
cvt.u16.u64 %rs29, %rd251;
LBB2_121:
setp.eq.s64 %p72, %rd58, 0;
mov.u16 %rs30, %rs32;
@%p72 bra LBB2_123;
ld.global.cs.u8 %rd253, [%rd58];
cvt.u16.u64 %rs30, %rd253;
LBB2_123:
setp.eq.s64 %p73, %rd82, 0;
mov.u16 %rs31, %rs32;
@%p73 bra LBB2_125;
ld.global.cs.u8 %rd255, [%rd82];
cvt.u16.u64 %rs31, %rd255;
LBB2_125:
setp.eq.s64 %p74, %rd106, 0;
@%p74 bra LBB2_127;
ld.global.cs.u8 %rd257, [%rd106];
cvt.u16.u64 %rs32, %rd257;
LBB2_127:
@%p71 bra LBB2_129;
st.global.u8 [%rd33], %rs29;
LBB2_129:
@%p72 bra LBB2_131;
st.global.u8 [%rd57], %rs30;
LBB2_131:
@%p73 bra LBB2_133;
st.global.u8 [%rd81], %rs31;
LBB2_133:
@%p74 bra LBB2_135;
st.global.u8 [%rd105], %rs32;
bra.uni LBB2_135;
LBB2_136:
ret;
}
.visible .entry gpuferry_copy_range(
.param .align 8 .b8 gpuferry_copy_range_param_0[32]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<54>;
.reg .b32 %r<114>;
.reg .b64 %rd<253>;
mov.b64 %rd94, gpuferry_copy_range_param_0;
mov.u64 %rd1, %rd94;
mov.u32 %r53, %ntid.x;
mov.u32 %r54, %ctaid.x;
mul.wide.u32 %rd95, %r53, %r54;
mov.u32 %r55, %tid.x;
cvt.u64.u32 %rd96, %r55;
add.s64 %rd2, %rd95, %rd96;
ld.param.u64 %rd4, [gpuferry_copy_range_param_0+16];
add.s64 %rd97, %rd4, -1;
shr.u64 %rd5, %rd97, 14;
shr.u64 %rd233, %rd2, 7;
setp.gt.u64 %p1, %rd233, %rd5;
mov.u64 %rd26, 0;
mov.u64 %rd234, %rd26;
@%p1 bra LBB3_2;
shl.b64 %rd98, %rd233, 14;
ld.param.u64 %rd99, [%rd1];
ld.param.u64 %rd100, [%rd1+8];
sub.s64 %rd101, %rd4, %rd98;
min.u64 %rd102, %rd101, 16384;
add.s64 %rd103, %rd100, %rd98;
add.s64 %rd104, %rd99, %rd98;
add.s64 %rd105, %rd102, -1;
shl.b64 %rd106, %rd105, 57;
or.b64 %rd26, %rd104, %rd106;
shl.b64 %rd107, %rd105, 50;
and.b64 %rd108, %rd107, -144115188075855872;
or.b64 %rd234, %rd103, %rd108;
LBB3_2:
@%p1 bra LBB3_92;
bra.uni LBB3_3;
LBB3_92:
ret;
LBB3_3:
mov.u32 %r56, %nctaid.x;
mul.wide.u32 %rd3, %r53, %r56;
ld.param.u32 %r1, [gpuferry_copy_range_param_0+24];
shr.u64 %rd11, %rd3, 7;
cvt.u32.u64 %r57, %rd2;
and.b32 %r2, %r57, 127;
shl.b32 %r3, %r2, 2;
shl.b32 %r58, %r2, 4;
cvt.u64.u32 %rd12, %r58;
or.b32 %r59, %r58, 2048;
cvt.u64.u32 %rd13, %r59;
or.b32 %r60, %r58, 4096;
cvt.u64.u32 %rd14, %r60;
or.b32 %r61, %r58, 6144;
cvt.u64.u32 %rd15, %r61;
or.b32 %r62, %r58, 8192;
cvt.u64.u32 %rd16, %r62;
or.b32 %r63, %r58, 10240;
cvt.u64.u32 %rd17, %r63;
or.b32 %r64, %r58, 12288;
cvt.u64.u32 %rd18, %r64;
or.b32 %r65, %r58, 14336;
cvt.u64.u32 %rd19, %r65;
ld.param.u64 %rd20, [%rd1];
ld.param.u64 %rd21, [%rd1+8];
and.b64 %rd22, %rd2, 127;
mul.wide.u32 %rd23, %r2, 4;
cvt.u32.u64 %r100, %rd12;
setp.ne.s32 %p50, %r1, 0;
mov.u64 %rd236, %rd26;
mov.u64 %rd237, %rd234;
bra.uni LBB3_4;
LBB3_91:
setp.le.u64 %p53, %rd233, %rd5;
mov.u64 %rd234, %rd237;
mov.u64 %rd26, %rd236;
@%p53 bra LBB3_4;
bra.uni LBB3_92;
LBB3_4:
add.s64 %rd233, %rd233, %rd11;
setp.gt.u64 %p3, %rd233, %rd5;
@%p3 bra LBB3_6;
shl.b64 %rd109, %rd233, 14;
sub.s64 %rd110, %rd4, %rd109;
min.u64 %rd111, %rd110, 16384;
add.s64 %rd112, %rd21, %rd109;
add.s64 %rd113, %rd20, %rd109;
add.s64 %rd114, %rd111, -1;
shl.b64 %rd115, %rd114, 57;
or.b64 %rd236, %rd113, %rd115;
shl.b64 %rd116, %rd114, 50;
and.b64 %rd117, %rd116, -144115188075855872;
or.b64 %rd237, %rd112, %rd117;
LBB3_6:
and.b64 %rd32, %rd26, 144115188075855871;
and.b64 %rd33, %rd234, 144115188075855871;
shr.u64 %rd118, %rd26, 57;
shr.u64 %rd119, %rd234, 50;
and.b64 %rd120, %rd119, 16256;
or.b64 %rd121, %rd120, %rd118;
cvt.u32.u64 %r4, %rd121;
add.s32 %r5, %r4, 1;
or.b64 %rd122, %rd32, %rd33;
cvt.u64.u32 %rd123, %r5;
or.b64 %rd34, %rd122, %rd123;
and.b64 %rd124, %rd34, 15;
setp.ne.s64 %p4, %rd124, 0;
@%p4 bra LBB3_36;
bra.uni LBB3_7;
LBB3_36:
and.b64 %rd125, %rd34, 3;
setp.ne.s64 %p5, %rd125, 0;
@%p5 bra LBB3_68;
bra.uni LBB3_37;
LBB3_68:
setp.gt.u32 %p6, %r4, 14;
@%p6 bra LBB3_71;
setp.gt.u32 %p18, %r2, %r4;
@%p18 bra LBB3_89;
add.s64 %rd172, %rd33, %rd22;
add.s64 %rd84, %rd32, %rd22;
ld.global.cs.u8 %rd171, [%rd172];
st.global.u8 [%rd84], %rd171;
bra.uni LBB3_89;
LBB3_7:
setp.gt.u32 %p35, %r100, %r4;
@%p35 bra LBB3_89;
cvt.u32.u64 %r6, %rd13;
add.s64 %rd191, %rd33, %rd12;
ld.global.cs.v2.u64 {%rd189, %rd190}, [%rd191];
setp.gt.u32 %p36, %r6, %r4;
mov.u64 %rd250, 0;
mov.u64 %rd238, %rd250;
mov.u64 %rd239, %rd250;
@%p36 bra LBB3_10;
add.s64 %rd196, %rd33, %rd13;
ld.global.cs.v2.u64 {%rd238, %rd239}, [%rd196];
LBB3_10:
cvt.u32.u64 %r7, %rd14;
setp.gt.u32 %p37, %r7, %r4;
mov.u64 %rd240, %rd250;
mov.u64 %rd241, %rd250;
@%p37 bra LBB3_12;
add.s64 %rd201, %rd33, %rd14;
ld.global.cs.v2.u64 {%rd240, %rd241}, [%rd201];
LBB3_12:
cvt.u32.u64 %r8, %rd15;
setp.gt.u32 %p38, %r8, %r4;
mov.u64 %rd242, %rd250;
mov.u64 %rd243, %rd250;
@%p38 bra LBB3_14;
add.s64 %rd206, %rd33, %rd15;
ld.global.cs.v2.u64 {%rd242, %rd243}, [%rd206];
LBB3_14:
cvt.u32.u64 %r9, %rd16;
setp.gt.u32 %p39, %r9, %r4;
mov.u64 %rd244, %rd250;
mov.u64 %rd245, %rd250;
@%p39 bra LBB3_16;
add.s64 %rd211, %rd33, %rd16;
ld.global.cs.v2.u64 {%rd244, %rd245}, [%rd211];
LBB3_16:
cvt.u32.u64 %r10, %rd17;
setp.gt.u32 %p40, %r10, %r4;
mov.u64 %rd246, %rd250;
mov.u64 %rd247, %rd250;
@%p40 bra LBB3_18;
add.s64 %rd216, %rd33, %rd17;
ld.global.cs.v2.u64 {%rd246, %rd247}, [%rd216];
LBB3_18:
cvt.u32.u64 %r11, %rd18;
setp.gt.u32 %p41, %r11, %r4;
mov.u64 %rd248, %rd250;
mov.u64 %rd249, %rd250;
@%p41 bra LBB3_20;
add.s64 %rd221, %rd33, %rd18;
ld.global.cs.v2.u64 {%rd248, %rd249}, [%rd221];
LBB3_20:
cvt.u32.u64 %r12, %rd19;
setp.gt.u32 %p42, %r12, %r4;
mov.u64 %rd251, %rd250;
@%p42 bra LBB3_22;
add.s64 %rd226, %rd33, %rd19;
ld.global.cs.v2.u64 {%rd250, %rd251}, [%rd226];
LBB3_22:
add.s64 %rd227, %rd32, %rd12;
st.global.v2.u64 [%rd227], {%rd189, %rd190};
@%p36 bra LBB3_24;
add.s64 %rd65, %rd32, %rd13;
st.global.v2.u64 [%rd65], {%rd238, %rd239};
LBB3_24:
@%p37 bra LBB3_26;
add.s64 %rd66, %rd32, %rd14;
st.global.v2.u64 [%rd66], {%rd240, %rd241};
LBB3_26:
@%p38 bra LBB3_28;
add.s64 %rd67, %rd32, %rd15;
st.global.v2.u64 [%rd67], {%rd242, %rd243};
LBB3_28:
@%p39 bra LBB3_30;
add.s64 %rd68, %rd32, %rd16;
st.global.v2.u64 [%rd68], {%rd244, %rd245};
LBB3_30:
@%p40 bra LBB3_32;
add.s64 %rd69, %rd32, %rd17;
st.global.v2.u64 [%rd69], {%rd246, %rd247};
LBB3_32:
@%p41 bra LBB3_34;
add.s64 %rd70, %rd32, %rd18;
st.global.v2.u64 [%rd70], {%rd248, %rd249};
LBB3_34:
@%p42 bra LBB3_89;
add.s64 %rd71, %rd32, %rd19;
st.global.v2.u64 [%rd71], {%rd250, %rd251};
bra.uni LBB3_89;
LBB3_37:
setp.gt.u32 %p19, %r3, %r4;
@%p19 bra LBB3_89;
mov.u64 %rd252, %rd23;
bra.uni LBB3_39;
LBB3_67:
add.s64 %rd252, %rd252, 4096;
cvt.u32.u64 %r99, %rd252;
setp.gt.u32 %p34, %r99, %r4;
@%p34 bra LBB3_89;
LBB3_39:
add.s64 %rd174, %rd33, %rd252;
ld.global.cs.u32 %rd173, [%rd174];
cvt.u32.u64 %r86, %rd252;
add.s32 %r14, %r86, 512;
setp.gt.u32 %p20, %r14, %r4;
mov.u32 %r108, 0;
mov.u32 %r102, %r108;
@%p20 bra LBB3_41;
add.s64 %rd176, %rd174, 512;
ld.global.cs.u32 %rd175, [%rd176];
cvt.u32.u64 %r102, %rd175;
LBB3_41:
add.s32 %r17, %r86, 1024;
setp.gt.u32 %p21, %r17, %r4;
mov.u32 %r103, %r108;
@%p21 bra LBB3_43;
add.s64 %rd178, %rd174, 1024;
ld.global.cs.u32 %rd177, [%rd178];
cvt.u32.u64 %r103, %rd177;
LBB3_43:
add.s32 %r20, %r86, 1536;
setp.gt.u32 %p22, %r20, %r4;
mov.u32 %r104, %r108;
@%p22 bra LBB3_45;
add.s64 %rd180, %rd174, 1536;
ld.global.cs.u32 %rd179, [%rd180];
cvt.u32.u64 %r104, %rd179;
LBB3_45:
add.s32 %r23, %r86, 2048;
setp.gt.u32 %p23, %r23, %r4;
mov.u32 %r105, %r108;
@%p23 bra LBB3_47;
add.s64 %rd182, %rd174, 2048;
ld.global.cs.u32 %rd181, [%rd182];
cvt.u32.u64 %r105, %rd181;
LBB3_47:
add.s32 %r26, %r86, 2560;
setp.gt.u32 %p24, %r26, %r4;
mov.u32 %r106, %r108;
@%p24 bra LBB3_49;
add.s64 %rd184, %rd174, 2560;
ld.global.cs.u32 %rd183, [%rd184];
cvt.u32.u64 %r106, %rd183;
LBB3_49:
add.s32 %r29, %r86, 3072;
setp.gt.u32 %p25, %r29, %r4;
mov.u32 %r107, %r108;
@%p25 bra LBB3_51;
add.s64 %rd186, %rd174, 3072;
ld.global.cs.u32 %rd185, [%rd186];
cvt.u32.u64 %r107, %rd185;
LBB3_51:
add.s32 %r32, %r86, 3584;
setp.gt.u32 %p26, %r32, %r4;
@%p26 bra LBB3_53;
add.s64 %rd188, %rd174, 3584;
ld.global.cs.u32 %rd187, [%rd188];
cvt.u32.u64 %r108, %rd187;
LBB3_53:
cvt.u32.u64 %r13, %rd173;
add.s64 %rd81, %rd32, %rd252;
st.global.u32 [%rd81], %r13;
@%p20 bra LBB3_55;
st.global.u32 [%rd81+512], %r102;
LBB3_55:
@%p21 bra LBB3_57;
st.global.u32 [%rd81+1024], %r103;
LBB3_57:
@%p22 bra LBB3_59;
st.global.u32 [%rd81+1536], %r104;
LBB3_59:
@%p23 bra LBB3_61;
st.global.u32 [%rd81+2048], %r105;
LBB3_61:
@%p24 bra LBB3_63;
st.global.u32 [%rd81+2560], %r106;
LBB3_63:
@%p25 bra LBB3_65;
st.global.u32 [%rd81+3072], %r107;
LBB3_65:
@%p26 bra LBB3_67;
st.global.u32 [%rd81+3584], %r108;
bra.uni LBB3_67;
LBB3_71:
cvt.u32.u64 %r66, %rd26;
neg.s32 %r67, %r66;
and.b32 %r68, %r67, 3;
or.b32 %r35, %r68, 4;
sub.s32 %r69, %r4, %r35;
add.s32 %r70, %r69, -3;
and.b32 %r36, %r70, -4;
setp.ge.u32 %p7, %r3, %r36;
@%p7 bra LBB3_86;
mov.u32 %r101, 0;
cvt.u64.u32 %rd126, %r35;
add.s64 %rd127, %rd33, %rd126;
cvt.u32.u64 %r71, %rd127;
and.b32 %r37, %r71, 3;
and.b64 %rd85, %rd127, 288230376151711740;
add.s64 %rd86, %rd32, %rd126;
add.s64 %rd87, %rd85, 4;
shl.b32 %r72, %r37, 3;
cvt.u64.u32 %rd88, %r72;
mov.u32 %r109, %r3;
bra.uni LBB3_73;
LBB3_85:
add.s32 %r109, %r77, 2048;
setp.lt.u32 %p14, %r109, %r36;
@%p14 bra LBB3_73;
bra.uni LBB3_86;
LBB3_73:
cvt.u64.u32 %rd89, %r109;
add.s64 %rd129, %rd85, %rd89;
ld.global.cs.u32 %rd128, [%rd129];
add.s64 %rd131, %rd87, %rd89;
ld.global.cs.u32 %rd130, [%rd131];
cvt.u32.u64 %r74, %rd88;
add.s32 %r40, %r109, 512;
setp.ge.u32 %p8, %r40, %r36;
cvt.u64.u32 %rd230, %r40;
mov.u32 %r110, %r101;
@%p8 bra LBB3_75;
add.s64 %rd137, %rd85, %rd230;
ld.global.cs.u32 %rd136, [%rd137];
and.b64 %rd141, %rd136, 4294967295;
add.s64 %rd139, %rd87, %rd230;
ld.global.cs.u32 %rd138, [%rd139];
shl.b64 %rd142, %rd138, 32;
or.b64 %rd143, %rd142, %rd141;
shr.u64 %rd144, %rd143, %r74;
cvt.u32.u64 %r110, %rd144;
LBB3_75:
cvt.u32.u64 %r77, %rd89;
add.s32 %r43, %r77, 1024;
setp.ge.u32 %p9, %r43, %r36;
cvt.u64.u32 %rd229, %r43;
mov.u32 %r111, %r101;
@%p9 bra LBB3_77;
add.s64 %rd146, %rd85, %rd229;
ld.global.cs.u32 %rd145, [%rd146];
and.b64 %rd150, %rd145, 4294967295;
add.s64 %rd148, %rd87, %rd229;
ld.global.cs.u32 %rd147, [%rd148];
shl.b64 %rd151, %rd147, 32;
or.b64 %rd152, %rd151, %rd150;
shr.u64 %rd153, %rd152, %r74;
cvt.u32.u64 %r111, %rd153;
LBB3_77:
add.s32 %r46, %r77, 1536;
setp.ge.u32 %p10, %r46, %r36;
cvt.u64.u32 %rd228, %r46;
mov.u32 %r112, %r101;
@%p10 bra LBB3_79;
add.s64 %rd155, %rd85, %rd228;
ld.global.cs.u32 %rd154, [%rd155];
and.b64 %rd159, %rd154, 4294967295;
add.s64 %rd157, %rd87, %rd228;
ld.global.cs.u32 %rd156, [%rd157];
shl.b64 %rd160, %rd156, 32;
or.b64 %rd161, %rd160, %rd159;
shr.u64 %rd162, %rd161, %r74;
cvt.u32.u64 %r112, %rd162;
LBB3_79:
and.b64 %rd132, %rd128, 4294967295;
shl.b64 %rd133, %rd130, 32;
or.b64 %rd134, %rd133, %rd132;
shr.u64 %rd135, %rd134, %r74;
cvt.u32.u64 %r39, %rd135;
add.s64 %rd163, %rd86, %rd89;
st.global.u32 [%rd163], %r39;
@%p8 bra LBB3_81;
add.s64 %rd90, %rd86, %rd230;
st.global.u32 [%rd90], %r110;
LBB3_81:
@%p9 bra LBB3_83;
add.s64 %rd91, %rd86, %rd229;
st.global.u32 [%rd91], %r111;
LBB3_83:
@%p10 bra LBB3_85;
add.s64 %rd92, %rd86, %rd228;
st.global.u32 [%rd92], %r112;
bra.uni LBB3_85;
LBB3_86:
sub.s32 %r50, %r5, %r36;
setp.le.u32 %p15, %r50, %r2;
@%p15 bra LBB3_89;
mov.u32 %r113, %r2;
LBB3_88:
setp.lt.u32 %p16, %r113, %r35;
selp.b32 %r83, 0, %r36, %p16;
add.s32 %r84, %r83, %r113;
cvt.u64.u32 %rd169, %r84;
add.s64 %rd170, %rd32, %rd169;
add.s64 %rd168, %rd33, %rd169;
ld.global.cs.u8 %rd167, [%rd168];
st.global.u8 [%rd170], %rd167;
add.s32 %r113, %r113, 128;
setp.lt.u32 %p17, %r113, %r50;
@%p17 bra LBB3_88;
LBB3_89:
setp.gt.u32 %p51, %r4, 1022;
and.pred %p52, %p50, %p51;
@!%p52 bra LBB3_91;
bra.uni LBB3_90;
LBB3_90:
membar.gl;
bra.uni LBB3_91;
}
)ptx";

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
