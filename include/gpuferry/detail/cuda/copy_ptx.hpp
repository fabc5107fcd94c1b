#pragma once

#include <gpuferry/version.hpp>

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: 7c0c11a8c9e8d1eb8e6c6b6a4c1247c2

namespace GPUFERRY_NAMESPACE::detail::kernel {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
inline constexpr const char* copy_ptx = R"ptx(
.version 4.0
.target sm_50
.address_size 64
.extern .shared .align 16 .b8 gpuferry_shared[];
.visible .entry gpuferry_copy_table(
.param .align 8 .b8 gpuferry_copy_table_param_0[24]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<58>;
.reg .b16 %rs<6>;
.reg .b32 %r<160>;
.reg .b64 %rd<275>;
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
shr.u64 %rd256, %rd2, %r73;
setp.ge.u64 %p1, %rd256, %rd4;
mov.u64 %rd258, 0;
mov.u64 %rd257, %rd258;
@%p1 bra LBB0_2;
ld.param.u64 %rd104, [%rd1];
shl.b64 %rd105, %rd256, 4;
add.s64 %rd103, %rd104, %rd105;
ld.global.cs.v2.u64 {%rd258, %rd257}, [%rd103];
LBB0_2:
@%p1 bra LBB0_101;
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
setp.eq.s32 %p55, %r1, 0;
mov.u16 %rs4, 0;
bra.uni LBB0_4;
LBB0_100:
setp.lt.u64 %p57, %rd256, %rd4;
@%p57 bra LBB0_4;
bra.uni LBB0_101;
LBB0_4:
mov.u64 %rd15, %rd258;
mov.u64 %rd14, %rd257;
add.s64 %rd256, %rd256, %rd11;
setp.ge.u64 %p3, %rd256, %rd4;
@%p3 bra LBB0_6;
shl.b64 %rd106, %rd256, 4;
add.s64 %rd109, %rd12, %rd106;
ld.global.cs.v2.u64 {%rd258, %rd257}, [%rd109];
LBB0_6:
and.b64 %rd22, %rd15, 144115188075855871;
setp.eq.s64 %p4, %rd22, 0;
shr.u64 %rd252, %rd15, 57;
shr.u64 %rd253, %rd14, 50;
@%p4 bra LBB0_97;
and.b64 %rd23, %rd14, 144115188075855871;
and.b64 %rd112, %rd253, 16256;
or.b64 %rd113, %rd112, %rd252;
cvt.u32.u64 %r20, %rd113;
add.s32 %r21, %r20, 1;
or.b64 %rd114, %rd22, %rd23;
cvt.u64.u32 %rd115, %r21;
or.b64 %rd24, %rd114, %rd115;
and.b64 %rd116, %rd24, 15;
setp.ne.s64 %p5, %rd116, 0;
@%p5 bra LBB0_39;
bra.uni LBB0_8;
LBB0_39:
and.b64 %rd117, %rd24, 3;
setp.ne.s64 %p6, %rd117, 0;
@%p6 bra LBB0_71;
bra.uni LBB0_40;
LBB0_71:
setp.gt.u32 %p7, %r20, 14;
@%p7 bra LBB0_79;
setp.gt.u32 %p19, %r3, %r20;
@%p19 bra LBB0_97;
mov.u32 %r154, %r3;
bra.uni LBB0_74;
LBB0_78:
add.s32 %r154, %r106, %r2;
setp.gt.u32 %p22, %r154, %r20;
@%p22 bra LBB0_97;
LBB0_74:
cvt.u64.u32 %rd85, %r154;
add.s64 %rd164, %rd23, %rd85;
ld.global.cs.u8 %rd163, [%rd164];
add.s32 %r105, %r154, %r2;
setp.gt.u32 %p20, %r105, %r20;
cvt.u64.u32 %rd86, %r105;
mov.u16 %rs5, %rs4;
@%p20 bra LBB0_76;
add.s64 %rd166, %rd23, %rd86;
ld.global.cs.u8 %rd165, [%rd166];
cvt.u16.u64 %rs5, %rd165;
LBB0_76:
cvt.u16.u64 %rs1, %rd163;
cvt.u32.u64 %r106, %rd86;
setp.gt.u32 %p21, %r106, %r20;
add.s64 %rd167, %rd22, %rd85;
st.global.u8 [%rd167], %rs1;
@%p21 bra LBB0_78;
add.s64 %rd88, %rd22, %rd86;
st.global.u8 [%rd88], %rs5;
bra.uni LBB0_78;
LBB0_8:
setp.gt.u32 %p39, %r10, %r20;
@%p39 bra LBB0_97;
mov.u32 %r145, %r10;
bra.uni LBB0_10;
LBB0_38:
add.s32 %r145, %r136, %r18;
setp.gt.u32 %p54, %r145, %r20;
@%p54 bra LBB0_97;
LBB0_10:
cvt.u64.u32 %rd25, %r145;
add.s64 %rd187, %rd23, %rd25;
ld.global.cs.v2.u64 {%rd185, %rd186}, [%rd187];
add.s32 %r23, %r15, %r145;
setp.gt.u32 %p40, %r23, %r20;
mov.u64 %rd273, 0;
cvt.u64.u32 %rd245, %r23;
mov.u64 %rd261, %rd273;
mov.u64 %rd262, %rd273;
@%p40 bra LBB0_12;
add.s64 %rd192, %rd23, %rd245;
ld.global.cs.v2.u64 {%rd261, %rd262}, [%rd192];
LBB0_12:
cvt.u32.u64 %r136, %rd25;
add.s32 %r24, %r17, %r136;
setp.gt.u32 %p41, %r24, %r20;
cvt.u64.u32 %rd246, %r24;
mov.u64 %rd263, %rd273;
mov.u64 %rd264, %rd273;
@%p41 bra LBB0_14;
add.s64 %rd198, %rd23, %rd246;
ld.global.cs.v2.u64 {%rd263, %rd264}, [%rd198];
LBB0_14:
add.s32 %r25, %r11, %r136;
setp.gt.u32 %p42, %r25, %r20;
cvt.u64.u32 %rd247, %r25;
mov.u64 %rd265, %rd273;
mov.u64 %rd266, %rd273;
@%p42 bra LBB0_16;
add.s64 %rd204, %rd23, %rd247;
ld.global.cs.v2.u64 {%rd265, %rd266}, [%rd204];
LBB0_16:
add.s32 %r26, %r19, %r136;
setp.gt.u32 %p43, %r26, %r20;
cvt.u64.u32 %rd248, %r26;
mov.u64 %rd267, %rd273;
mov.u64 %rd268, %rd273;
@%p43 bra LBB0_18;
add.s64 %rd210, %rd23, %rd248;
ld.global.cs.v2.u64 {%rd267, %rd268}, [%rd210];
LBB0_18:
add.s32 %r27, %r12, %r136;
setp.gt.u32 %p44, %r27, %r20;
cvt.u64.u32 %rd249, %r27;
mov.u64 %rd269, %rd273;
mov.u64 %rd270, %rd273;
@%p44 bra LBB0_20;
add.s64 %rd216, %rd23, %rd249;
ld.global.cs.v2.u64 {%rd269, %rd270}, [%rd216];
LBB0_20:
add.s32 %r28, %r13, %r136;
setp.gt.u32 %p45, %r28, %r20;
cvt.u64.u32 %rd250, %r28;
mov.u64 %rd271, %rd273;
mov.u64 %rd272, %rd273;
@%p45 bra LBB0_22;
add.s64 %rd222, %rd23, %rd250;
ld.global.cs.v2.u64 {%rd271, %rd272}, [%rd222];
LBB0_22:
add.s32 %r29, %r14, %r136;
setp.gt.u32 %p46, %r29, %r20;
cvt.u64.u32 %rd251, %r29;
mov.u64 %rd274, %rd273;
@%p46 bra LBB0_24;
add.s64 %rd228, %rd23, %rd251;
ld.global.cs.v2.u64 {%rd273, %rd274}, [%rd228];
LBB0_24:
add.s64 %rd230, %rd22, %rd25;
st.global.v2.u64 [%rd230], {%rd185, %rd186};
@%p40 bra LBB0_26;
add.s64 %rd56, %rd22, %rd245;
st.global.v2.u64 [%rd56], {%rd261, %rd262};
LBB0_26:
@%p41 bra LBB0_28;
add.s64 %rd57, %rd22, %rd246;
st.global.v2.u64 [%rd57], {%rd263, %rd264};
LBB0_28:
@%p42 bra LBB0_30;
add.s64 %rd58, %rd22, %rd247;
st.global.v2.u64 [%rd58], {%rd265, %rd266};
LBB0_30:
@%p43 bra LBB0_32;
add.s64 %rd59, %rd22, %rd248;
st.global.v2.u64 [%rd59], {%rd267, %rd268};
LBB0_32:
@%p44 bra LBB0_34;
add.s64 %rd60, %rd22, %rd249;
st.global.v2.u64 [%rd60], {%rd269, %rd270};
LBB0_34:
@%p45 bra LBB0_36;
add.s64 %rd61, %rd22, %rd250;
st.global.v2.u64 [%rd61], {%rd271, %rd272};
LBB0_36:
@%p46 bra LBB0_38;
add.s64 %rd62, %rd22, %rd251;
st.global.v2.u64 [%rd62], {%rd273, %rd274};
bra.uni LBB0_38;
LBB0_40:
setp.gt.u32 %p23, %r5, %r20;
@%p23 bra LBB0_97;
mov.u32 %r146, %r5;
bra.uni LBB0_42;
LBB0_70:
add.s32 %r146, %r111, %r17;
setp.gt.u32 %p38, %r146, %r20;
@%p38 bra LBB0_97;
LBB0_42:
cvt.u64.u32 %rd63, %r146;
add.s64 %rd169, %rd23, %rd63;
ld.global.cs.u32 %rd168, [%rd169];
add.s32 %r109, %r4, %r146;
setp.gt.u32 %p24, %r109, %r20;
cvt.u64.u32 %rd64, %r109;
mov.u32 %r153, 0;
mov.u32 %r147, %r153;
@%p24 bra LBB0_44;
add.s64 %rd171, %rd23, %rd64;
ld.global.cs.u32 %rd170, [%rd171];
cvt.u32.u64 %r147, %rd170;
LBB0_44:
cvt.u32.u64 %r111, %rd63;
add.s32 %r112, %r16, %r111;
setp.gt.u32 %p25, %r112, %r20;
cvt.u64.u32 %rd66, %r112;
mov.u32 %r148, %r153;
@%p25 bra LBB0_46;
add.s64 %rd173, %rd23, %rd66;
ld.global.cs.u32 %rd172, [%rd173];
cvt.u32.u64 %r148, %rd172;
LBB0_46:
add.s32 %r115, %r6, %r111;
setp.gt.u32 %p26, %r115, %r20;
cvt.u64.u32 %rd68, %r115;
mov.u32 %r149, %r153;
@%p26 bra LBB0_48;
add.s64 %rd175, %rd23, %rd68;
ld.global.cs.u32 %rd174, [%rd175];
cvt.u32.u64 %r149, %rd174;
LBB0_48:
add.s32 %r118, %r15, %r111;
setp.gt.u32 %p27, %r118, %r20;
cvt.u64.u32 %rd70, %r118;
mov.u32 %r150, %r153;
@%p27 bra LBB0_50;
add.s64 %rd177, %rd23, %rd70;
ld.global.cs.u32 %rd176, [%rd177];
cvt.u32.u64 %r150, %rd176;
LBB0_50:
add.s32 %r121, %r7, %r111;
setp.gt.u32 %p28, %r121, %r20;
cvt.u64.u32 %rd72, %r121;
mov.u32 %r151, %r153;
@%p28 bra LBB0_52;
add.s64 %rd179, %rd23, %rd72;
ld.global.cs.u32 %rd178, [%rd179];
cvt.u32.u64 %r151, %rd178;
LBB0_52:
add.s32 %r124, %r8, %r111;
setp.gt.u32 %p29, %r124, %r20;
cvt.u64.u32 %rd74, %r124;
mov.u32 %r152, %r153;
@%p29 bra LBB0_54;
add.s64 %rd181, %rd23, %rd74;
ld.global.cs.u32 %rd180, [%rd181];
cvt.u32.u64 %r152, %rd180;
LBB0_54:
add.s32 %r127, %r9, %r111;
setp.gt.u32 %p30, %r127, %r20;
cvt.u64.u32 %rd76, %r127;
@%p30 bra LBB0_56;
add.s64 %rd183, %rd23, %rd76;
ld.global.cs.u32 %rd182, [%rd183];
cvt.u32.u64 %r153, %rd182;
LBB0_56:
cvt.u32.u64 %r32, %rd168;
cvt.u32.u64 %r128, %rd64;
setp.gt.u32 %p31, %r128, %r20;
add.s64 %rd184, %rd22, %rd63;
st.global.u32 [%rd184], %r32;
@%p31 bra LBB0_58;
add.s64 %rd78, %rd22, %rd64;
st.global.u32 [%rd78], %r147;
LBB0_58:
cvt.u32.u64 %r129, %rd66;
setp.gt.u32 %p32, %r129, %r20;
@%p32 bra LBB0_60;
add.s64 %rd79, %rd22, %rd66;
st.global.u32 [%rd79], %r148;
LBB0_60:
cvt.u32.u64 %r130, %rd68;
setp.gt.u32 %p33, %r130, %r20;
@%p33 bra LBB0_62;
add.s64 %rd80, %rd22, %rd68;
st.global.u32 [%rd80], %r149;
LBB0_62:
cvt.u32.u64 %r131, %rd70;
setp.gt.u32 %p34, %r131, %r20;
@%p34 bra LBB0_64;
add.s64 %rd81, %rd22, %rd70;
st.global.u32 [%rd81], %r150;
LBB0_64:
cvt.u32.u64 %r132, %rd72;
setp.gt.u32 %p35, %r132, %r20;
@%p35 bra LBB0_66;
add.s64 %rd82, %rd22, %rd72;
st.global.u32 [%rd82], %r151;
LBB0_66:
cvt.u32.u64 %r133, %rd74;
setp.gt.u32 %p36, %r133, %r20;
@%p36 bra LBB0_68;
add.s64 %rd83, %rd22, %rd74;
st.global.u32 [%rd83], %r152;
LBB0_68:
cvt.u32.u64 %r134, %rd76;
setp.gt.u32 %p37, %r134, %r20;
@%p37 bra LBB0_70;
add.s64 %rd84, %rd22, %rd76;
st.global.u32 [%rd84], %r153;
bra.uni LBB0_70;
LBB0_79:
cvt.u32.u64 %r86, %rd15;
neg.s32 %r87, %r86;
and.b32 %r88, %r87, 3;
or.b32 %r50, %r88, 4;
sub.s32 %r89, %r20, %r50;
add.s32 %r90, %r89, -3;
and.b32 %r51, %r90, -4;
setp.ge.u32 %p8, %r5, %r51;
@%p8 bra LBB0_94;
mov.u32 %r144, 0;
cvt.u64.u32 %rd118, %r50;
add.s64 %rd119, %rd23, %rd118;
cvt.u32.u64 %r91, %rd119;
and.b32 %r52, %r91, 3;
and.b64 %rd89, %rd119, 288230376151711740;
add.s64 %rd90, %rd22, %rd118;
add.s64 %rd91, %rd89, 4;
shl.b32 %r92, %r52, 3;
cvt.u64.u32 %rd92, %r92;
mov.u32 %r155, %r5;
bra.uni LBB0_81;
LBB0_93:
add.s32 %r155, %r97, %r15;
setp.lt.u32 %p15, %r155, %r51;
@%p15 bra LBB0_81;
bra.uni LBB0_94;
LBB0_81:
cvt.u64.u32 %rd93, %r155;
add.s64 %rd121, %rd89, %rd93;
ld.global.cs.u32 %rd120, [%rd121];
add.s64 %rd123, %rd91, %rd93;
ld.global.cs.u32 %rd122, [%rd123];
cvt.u32.u64 %r94, %rd92;
add.s32 %r55, %r4, %r155;
setp.ge.u32 %p9, %r55, %r51;
cvt.u64.u32 %rd244, %r55;
mov.u32 %r156, %r144;
@%p9 bra LBB0_83;
add.s64 %rd129, %rd89, %rd244;
ld.global.cs.u32 %rd128, [%rd129];
and.b64 %rd133, %rd128, 4294967295;
add.s64 %rd131, %rd91, %rd244;
ld.global.cs.u32 %rd130, [%rd131];
shl.b64 %rd134, %rd130, 32;
or.b64 %rd135, %rd134, %rd133;
shr.u64 %rd136, %rd135, %r94;
cvt.u32.u64 %r156, %rd136;
LBB0_83:
cvt.u32.u64 %r97, %rd93;
add.s32 %r58, %r16, %r97;
setp.ge.u32 %p10, %r58, %r51;
cvt.u64.u32 %rd243, %r58;
mov.u32 %r157, %r144;
@%p10 bra LBB0_85;
add.s64 %rd138, %rd89, %rd243;
ld.global.cs.u32 %rd137, [%rd138];
and.b64 %rd142, %rd137, 4294967295;
add.s64 %rd140, %rd91, %rd243;
ld.global.cs.u32 %rd139, [%rd140];
shl.b64 %rd143, %rd139, 32;
or.b64 %rd144, %rd143, %rd142;
shr.u64 %rd145, %rd144, %r94;
cvt.u32.u64 %r157, %rd145;
LBB0_85:
add.s32 %r61, %r6, %r97;
setp.ge.u32 %p11, %r61, %r51;
cvt.u64.u32 %rd242, %r61;
mov.u32 %r158, %r144;
@%p11 bra LBB0_87;
add.s64 %rd147, %rd89, %rd242;
ld.global.cs.u32 %rd146, [%rd147];
and.b64 %rd151, %rd146, 4294967295;
add.s64 %rd149, %rd91, %rd242;
ld.global.cs.u32 %rd148, [%rd149];
shl.b64 %rd152, %rd148, 32;
or.b64 %rd153, %rd152, %rd151;
shr.u64 %rd154, %rd153, %r94;
cvt.u32.u64 %r158, %rd154;
LBB0_87:
and.b64 %rd124, %rd120, 4294967295;
shl.b64 %rd125, %rd122, 32;
or.b64 %rd126, %rd125, %rd124;
shr.u64 %rd127, %rd126, %r94;
cvt.u32.u64 %r54, %rd127;
add.s64 %rd155, %rd90, %rd93;
st.global.u32 [%rd155], %r54;
@%p9 bra LBB0_89;
add.s64 %rd94, %rd90, %rd244;
st.global.u32 [%rd94], %r156;
LBB0_89:
@%p10 bra LBB0_91;
add.s64 %rd95, %rd90, %rd243;
st.global.u32 [%rd95], %r157;
LBB0_91:
@%p11 bra LBB0_93;
add.s64 %rd96, %rd90, %rd242;
st.global.u32 [%rd96], %r158;
bra.uni LBB0_93;
LBB0_94:
sub.s32 %r65, %r21, %r51;
setp.le.u32 %p16, %r65, %r3;
@%p16 bra LBB0_97;
mov.u32 %r159, %r3;
LBB0_96:
setp.lt.u32 %p17, %r159, %r50;
selp.b32 %r103, 0, %r51, %p17;
add.s32 %r104, %r103, %r159;
cvt.u64.u32 %rd161, %r104;
add.s64 %rd162, %rd22, %rd161;
add.s64 %rd160, %rd23, %rd161;
ld.global.cs.u8 %rd159, [%rd160];
st.global.u8 [%rd162], %rd159;
add.s32 %r159, %r159, %r2;
setp.lt.u32 %p18, %r159, %r65;
@%p18 bra LBB0_96;
LBB0_97:
@%p55 bra LBB0_100;
and.b64 %rd240, %rd253, 16256;
or.b64 %rd241, %rd240, %rd252;
cvt.u32.u64 %r143, %rd241;
setp.lt.u32 %p56, %r143, 1023;
@%p56 bra LBB0_100;
membar.gl;
bra.uni LBB0_100;
LBB0_101:
ret;
}
.visible .entry gpuferry_copy_inline(
.param .align 16 .b8 gpuferry_copy_inline_param_0[1040]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<56>;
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
@%p1 bra LBB1_98;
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
LBB1_97:
setp.lt.u64 %p55, %rd245, %rd4;
@%p55 bra LBB1_4;
bra.uni LBB1_98;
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
setp.eq.s64 %p4, %rd22, 0;
@%p4 bra LBB1_97;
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
setp.ne.s64 %p5, %rd111, 0;
@%p5 bra LBB1_39;
bra.uni LBB1_8;
LBB1_39:
and.b64 %rd112, %rd24, 3;
setp.ne.s64 %p6, %rd112, 0;
@%p6 bra LBB1_71;
bra.uni LBB1_40;
LBB1_71:
setp.gt.u32 %p7, %r19, 14;
@%p7 bra LBB1_79;
setp.gt.u32 %p19, %r2, %r19;
@%p19 bra LBB1_97;
mov.u32 %r152, %r2;
bra.uni LBB1_74;
LBB1_78:
add.s32 %r152, %r105, %r1;
setp.gt.u32 %p22, %r152, %r19;
@%p22 bra LBB1_97;
LBB1_74:
cvt.u64.u32 %rd85, %r152;
add.s64 %rd159, %rd23, %rd85;
ld.global.cs.u8 %rd158, [%rd159];
add.s32 %r104, %r152, %r1;
setp.gt.u32 %p20, %r104, %r19;
cvt.u64.u32 %rd86, %r104;
mov.u16 %rs5, %rs4;
@%p20 bra LBB1_76;
add.s64 %rd161, %rd23, %rd86;
ld.global.cs.u8 %rd160, [%rd161];
cvt.u16.u64 %rs5, %rd160;
LBB1_76:
cvt.u16.u64 %rs1, %rd158;
cvt.u32.u64 %r105, %rd86;
setp.gt.u32 %p21, %r105, %r19;
add.s64 %rd162, %rd22, %rd85;
st.global.u8 [%rd162], %rs1;
@%p21 bra LBB1_78;
add.s64 %rd88, %rd22, %rd86;
st.global.u8 [%rd88], %rs5;
bra.uni LBB1_78;
LBB1_8:
setp.gt.u32 %p39, %r9, %r19;
@%p39 bra LBB1_97;
mov.u32 %r143, %r9;
bra.uni LBB1_10;
LBB1_38:
add.s32 %r143, %r135, %r17;
setp.gt.u32 %p54, %r143, %r19;
@%p54 bra LBB1_97;
LBB1_10:
cvt.u64.u32 %rd25, %r143;
add.s64 %rd182, %rd23, %rd25;
ld.global.cs.v2.u64 {%rd180, %rd181}, [%rd182];
add.s32 %r22, %r14, %r143;
setp.gt.u32 %p40, %r22, %r19;
mov.u64 %rd262, 0;
cvt.u64.u32 %rd236, %r22;
mov.u64 %rd250, %rd262;
mov.u64 %rd251, %rd262;
@%p40 bra LBB1_12;
add.s64 %rd187, %rd23, %rd236;
ld.global.cs.v2.u64 {%rd250, %rd251}, [%rd187];
LBB1_12:
cvt.u32.u64 %r135, %rd25;
add.s32 %r23, %r16, %r135;
setp.gt.u32 %p41, %r23, %r19;
cvt.u64.u32 %rd237, %r23;
mov.u64 %rd252, %rd262;
mov.u64 %rd253, %rd262;
@%p41 bra LBB1_14;
add.s64 %rd193, %rd23, %rd237;
ld.global.cs.v2.u64 {%rd252, %rd253}, [%rd193];
LBB1_14:
add.s32 %r24, %r10, %r135;
setp.gt.u32 %p42, %r24, %r19;
cvt.u64.u32 %rd238, %r24;
mov.u64 %rd254, %rd262;
mov.u64 %rd255, %rd262;
@%p42 bra LBB1_16;
add.s64 %rd199, %rd23, %rd238;
ld.global.cs.v2.u64 {%rd254, %rd255}, [%rd199];
LBB1_16:
add.s32 %r25, %r18, %r135;
setp.gt.u32 %p43, %r25, %r19;
cvt.u64.u32 %rd239, %r25;
mov.u64 %rd256, %rd262;
mov.u64 %rd257, %rd262;
@%p43 bra LBB1_18;
add.s64 %rd205, %rd23, %rd239;
ld.global.cs.v2.u64 {%rd256, %rd257}, [%rd205];
LBB1_18:
add.s32 %r26, %r11, %r135;
setp.gt.u32 %p44, %r26, %r19;
cvt.u64.u32 %rd240, %r26;
mov.u64 %rd258, %rd262;
mov.u64 %rd259, %rd262;
@%p44 bra LBB1_20;
add.s64 %rd211, %rd23, %rd240;
ld.global.cs.v2.u64 {%rd258, %rd259}, [%rd211];
LBB1_20:
add.s32 %r27, %r12, %r135;
setp.gt.u32 %p45, %r27, %r19;
cvt.u64.u32 %rd241, %r27;
mov.u64 %rd260, %rd262;
mov.u64 %rd261, %rd262;
@%p45 bra LBB1_22;
add.s64 %rd217, %rd23, %rd241;
ld.global.cs.v2.u64 {%rd260, %rd261}, [%rd217];
LBB1_22:
add.s32 %r28, %r13, %r135;
setp.gt.u32 %p46, %r28, %r19;
cvt.u64.u32 %rd242, %r28;
mov.u64 %rd263, %rd262;
@%p46 bra LBB1_24;
add.s64 %rd223, %rd23, %rd242;
ld.global.cs.v2.u64 {%rd262, %rd263}, [%rd223];
LBB1_24:
add.s64 %rd225, %rd22, %rd25;
st.global.v2.u64 [%rd225], {%rd180, %rd181};
@%p40 bra LBB1_26;
add.s64 %rd56, %rd22, %rd236;
st.global.v2.u64 [%rd56], {%rd250, %rd251};
LBB1_26:
@%p41 bra LBB1_28;
add.s64 %rd57, %rd22, %rd237;
st.global.v2.u64 [%rd57], {%rd252, %rd253};
LBB1_28:
@%p42 bra LBB1_30;
add.s64 %rd58, %rd22, %rd238;
st.global.v2.u64 [%rd58], {%rd254, %rd255};
LBB1_30:
@%p43 bra LBB1_32;
add.s64 %rd59, %rd22, %rd239;
st.global.v2.u64 [%rd59], {%rd256, %rd257};
LBB1_32:
@%p44 bra LBB1_34;
add.s64 %rd60, %rd22, %rd240;
st.global.v2.u64 [%rd60], {%rd258, %rd259};
LBB1_34:
@%p45 bra LBB1_36;
add.s64 %rd61, %rd22, %rd241;
st.global.v2.u64 [%rd61], {%rd260, %rd261};
LBB1_36:
@%p46 bra LBB1_38;
add.s64 %rd62, %rd22, %rd242;
st.global.v2.u64 [%rd62], {%rd262, %rd263};
bra.uni LBB1_38;
LBB1_40:
setp.gt.u32 %p23, %r4, %r19;
@%p23 bra LBB1_97;
mov.u32 %r144, %r4;
bra.uni LBB1_42;
LBB1_70:
add.s32 %r144, %r110, %r16;
setp.gt.u32 %p38, %r144, %r19;
@%p38 bra LBB1_97;
LBB1_42:
cvt.u64.u32 %rd63, %r144;
add.s64 %rd164, %rd23, %rd63;
ld.global.cs.u32 %rd163, [%rd164];
add.s32 %r108, %r3, %r144;
setp.gt.u32 %p24, %r108, %r19;
cvt.u64.u32 %rd64, %r108;
mov.u32 %r151, 0;
mov.u32 %r145, %r151;
@%p24 bra LBB1_44;
add.s64 %rd166, %rd23, %rd64;
ld.global.cs.u32 %rd165, [%rd166];
cvt.u32.u64 %r145, %rd165;
LBB1_44:
cvt.u32.u64 %r110, %rd63;
add.s32 %r111, %r15, %r110;
setp.gt.u32 %p25, %r111, %r19;
cvt.u64.u32 %rd66, %r111;
mov.u32 %r146, %r151;
@%p25 bra LBB1_46;
add.s64 %rd168, %rd23, %rd66;
ld.global.cs.u32 %rd167, [%rd168];
cvt.u32.u64 %r146, %rd167;
LBB1_46:
add.s32 %r114, %r5, %r110;
setp.gt.u32 %p26, %r114, %r19;
cvt.u64.u32 %rd68, %r114;
mov.u32 %r147, %r151;
@%p26 bra LBB1_48;
add.s64 %rd170, %rd23, %rd68;
ld.global.cs.u32 %rd169, [%rd170];
cvt.u32.u64 %r147, %rd169;
LBB1_48:
add.s32 %r117, %r14, %r110;
setp.gt.u32 %p27, %r117, %r19;
cvt.u64.u32 %rd70, %r117;
mov.u32 %r148, %r151;
@%p27 bra LBB1_50;
add.s64 %rd172, %rd23, %rd70;
ld.global.cs.u32 %rd171, [%rd172];
cvt.u32.u64 %r148, %rd171;
LBB1_50:
add.s32 %r120, %r6, %r110;
setp.gt.u32 %p28, %r120, %r19;
cvt.u64.u32 %rd72, %r120;
mov.u32 %r149, %r151;
@%p28 bra LBB1_52;
add.s64 %rd174, %rd23, %rd72;
ld.global.cs.u32 %rd173, [%rd174];
cvt.u32.u64 %r149, %rd173;
LBB1_52:
add.s32 %r123, %r7, %r110;
setp.gt.u32 %p29, %r123, %r19;
cvt.u64.u32 %rd74, %r123;
mov.u32 %r150, %r151;
@%p29 bra LBB1_54;
add.s64 %rd176, %rd23, %rd74;
ld.global.cs.u32 %rd175, [%rd176];
cvt.u32.u64 %r150, %rd175;
LBB1_54:
add.s32 %r126, %r8, %r110;
setp.gt.u32 %p30, %r126, %r19;
cvt.u64.u32 %rd76, %r126;
@%p30 bra LBB1_56;
add.s64 %rd178, %rd23, %rd76;
ld.global.cs.u32 %rd177, [%rd178];
cvt.u32.u64 %r151, %rd177;
LBB1_56:
cvt.u32.u64 %r31, %rd163;
cvt.u32.u64 %r127, %rd64;
setp.gt.u32 %p31, %r127, %r19;
add.s64 %rd179, %rd22, %rd63;
st.global.u32 [%rd179], %r31;
@%p31 bra LBB1_58;
add.s64 %rd78, %rd22, %rd64;
st.global.u32 [%rd78], %r145;
LBB1_58:
cvt.u32.u64 %r128, %rd66;
setp.gt.u32 %p32, %r128, %r19;
@%p32 bra LBB1_60;
add.s64 %rd79, %rd22, %rd66;
st.global.u32 [%rd79], %r146;
LBB1_60:
cvt.u32.u64 %r129, %rd68;
setp.gt.u32 %p33, %r129, %r19;
@%p33 bra LBB1_62;
add.s64 %rd80, %rd22, %rd68;
st.global.u32 [%rd80], %r147;
LBB1_62:
cvt.u32.u64 %r130, %rd70;
setp.gt.u32 %p34, %r130, %r19;
@%p34 bra LBB1_64;
add.s64 %rd81, %rd22, %rd70;
st.global.u32 [%rd81], %r148;
LBB1_64:
cvt.u32.u64 %r131, %rd72;
setp.gt.u32 %p35, %r131, %r19;
@%p35 bra LBB1_66;
add.s64 %rd82, %rd22, %rd72;
st.global.u32 [%rd82], %r149;
LBB1_66:
cvt.u32.u64 %r132, %rd74;
setp.gt.u32 %p36, %r132, %r19;
@%p36 bra LBB1_68;
add.s64 %rd83, %rd22, %rd74;
st.global.u32 [%rd83], %r150;
LBB1_68:
cvt.u32.u64 %r133, %rd76;
setp.gt.u32 %p37, %r133, %r19;
@%p37 bra LBB1_70;
add.s64 %rd84, %rd22, %rd76;
st.global.u32 [%rd84], %r151;
bra.uni LBB1_70;
LBB1_79:
cvt.u32.u64 %r85, %rd15;
neg.s32 %r86, %r85;
and.b32 %r87, %r86, 3;
or.b32 %r49, %r87, 4;
sub.s32 %r88, %r19, %r49;
add.s32 %r89, %r88, -3;
and.b32 %r50, %r89, -4;
setp.ge.u32 %p8, %r4, %r50;
@%p8 bra LBB1_94;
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
bra.uni LBB1_81;
LBB1_93:
add.s32 %r153, %r96, %r14;
setp.lt.u32 %p15, %r153, %r50;
@%p15 bra LBB1_81;
bra.uni LBB1_94;
LBB1_81:
cvt.u64.u32 %rd93, %r153;
add.s64 %rd116, %rd89, %rd93;
ld.global.cs.u32 %rd115, [%rd116];
add.s64 %rd118, %rd91, %rd93;
ld.global.cs.u32 %rd117, [%rd118];
cvt.u32.u64 %r93, %rd92;
add.s32 %r54, %r3, %r153;
setp.ge.u32 %p9, %r54, %r50;
cvt.u64.u32 %rd235, %r54;
mov.u32 %r154, %r142;
@%p9 bra LBB1_83;
add.s64 %rd124, %rd89, %rd235;
ld.global.cs.u32 %rd123, [%rd124];
and.b64 %rd128, %rd123, 4294967295;
add.s64 %rd126, %rd91, %rd235;
ld.global.cs.u32 %rd125, [%rd126];
shl.b64 %rd129, %rd125, 32;
or.b64 %rd130, %rd129, %rd128;
shr.u64 %rd131, %rd130, %r93;
cvt.u32.u64 %r154, %rd131;
LBB1_83:
cvt.u32.u64 %r96, %rd93;
add.s32 %r57, %r15, %r96;
setp.ge.u32 %p10, %r57, %r50;
cvt.u64.u32 %rd234, %r57;
mov.u32 %r155, %r142;
@%p10 bra LBB1_85;
add.s64 %rd133, %rd89, %rd234;
ld.global.cs.u32 %rd132, [%rd133];
and.b64 %rd137, %rd132, 4294967295;
add.s64 %rd135, %rd91, %rd234;
ld.global.cs.u32 %rd134, [%rd135];
shl.b64 %rd138, %rd134, 32;
or.b64 %rd139, %rd138, %rd137;
shr.u64 %rd140, %rd139, %r93;
cvt.u32.u64 %r155, %rd140;
LBB1_85:
add.s32 %r60, %r5, %r96;
setp.ge.u32 %p11, %r60, %r50;
cvt.u64.u32 %rd233, %r60;
mov.u32 %r156, %r142;
@%p11 bra LBB1_87;
add.s64 %rd142, %rd89, %rd233;
ld.global.cs.u32 %rd141, [%rd142];
and.b64 %rd146, %rd141, 4294967295;
add.s64 %rd144, %rd91, %rd233;
ld.global.cs.u32 %rd143, [%rd144];
shl.b64 %rd147, %rd143, 32;
or.b64 %rd148, %rd147, %rd146;
shr.u64 %rd149, %rd148, %r93;
cvt.u32.u64 %r156, %rd149;
LBB1_87:
and.b64 %rd119, %rd115, 4294967295;
shl.b64 %rd120, %rd117, 32;
or.b64 %rd121, %rd120, %rd119;
shr.u64 %rd122, %rd121, %r93;
cvt.u32.u64 %r53, %rd122;
add.s64 %rd150, %rd90, %rd93;
st.global.u32 [%rd150], %r53;
@%p9 bra LBB1_89;
add.s64 %rd94, %rd90, %rd235;
st.global.u32 [%rd94], %r154;
LBB1_89:
@%p10 bra LBB1_91;
add.s64 %rd95, %rd90, %rd234;
st.global.u32 [%rd95], %r155;
LBB1_91:
@%p11 bra LBB1_93;
add.s64 %rd96, %rd90, %rd233;
st.global.u32 [%rd96], %r156;
bra.uni LBB1_93;
LBB1_94:
sub.s32 %r64, %r20, %r50;
setp.le.u32 %p16, %r64, %r2;
@%p16 bra LBB1_97;
mov.u32 %r157, %r2;
LBB1_96:
setp.lt.u32 %p17, %r157, %r49;
selp.b32 %r102, 0, %r50, %p17;
add.s32 %r103, %r102, %r157;
cvt.u64.u32 %rd156, %r103;
add.s64 %rd157, %rd22, %rd156;
add.s64 %rd155, %rd23, %rd156;
ld.global.cs.u8 %rd154, [%rd155];
st.global.u8 [%rd157], %rd154;
add.s32 %r157, %r157, %r1;
setp.lt.u32 %p18, %r157, %r64;
@%p18 bra LBB1_96;
bra.uni LBB1_97;
LBB1_98:
ret;
}
.visible .entry gpuferry_copy_range(
.param .align 8 .b8 gpuferry_copy_range_param_0[32]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<54>;
.reg .b32 %r<115>;
.reg .b64 %rd<259>;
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
shr.u64 %rd239, %rd2, 7;
setp.gt.u64 %p1, %rd239, %rd5;
mov.u64 %rd241, 0;
mov.u64 %rd240, %rd241;
@%p1 bra LBB2_2;
shl.b64 %rd98, %rd239, 14;
ld.param.u64 %rd99, [%rd1];
ld.param.u64 %rd100, [%rd1+8];
sub.s64 %rd101, %rd4, %rd98;
min.u64 %rd102, %rd101, 16384;
add.s64 %rd103, %rd100, %rd98;
add.s64 %rd104, %rd99, %rd98;
add.s64 %rd105, %rd102, -1;
shl.b64 %rd106, %rd105, 57;
or.b64 %rd241, %rd104, %rd106;
shl.b64 %rd107, %rd105, 50;
and.b64 %rd108, %rd107, -144115188075855872;
or.b64 %rd240, %rd103, %rd108;
LBB2_2:
@%p1 bra LBB2_94;
bra.uni LBB2_3;
LBB2_94:
ret;
LBB2_3:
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
setp.eq.s32 %p51, %r1, 0;
cvt.u32.u64 %r100, %rd12;
bra.uni LBB2_4;
LBB2_93:
setp.le.u64 %p53, %rd239, %rd5;
@%p53 bra LBB2_4;
bra.uni LBB2_94;
LBB2_4:
mov.u64 %rd26, %rd241;
mov.u64 %rd25, %rd240;
add.s64 %rd239, %rd239, %rd11;
setp.gt.u64 %p3, %rd239, %rd5;
@%p3 bra LBB2_6;
shl.b64 %rd109, %rd239, 14;
sub.s64 %rd110, %rd4, %rd109;
min.u64 %rd111, %rd110, 16384;
add.s64 %rd112, %rd21, %rd109;
add.s64 %rd113, %rd20, %rd109;
add.s64 %rd114, %rd111, -1;
shl.b64 %rd115, %rd114, 57;
or.b64 %rd241, %rd113, %rd115;
shl.b64 %rd116, %rd114, 50;
and.b64 %rd117, %rd116, -144115188075855872;
or.b64 %rd240, %rd112, %rd117;
LBB2_6:
and.b64 %rd32, %rd26, 144115188075855871;
setp.eq.s64 %p4, %rd32, 0;
shr.u64 %rd235, %rd26, 57;
shr.u64 %rd236, %rd25, 50;
@%p4 bra LBB2_90;
and.b64 %rd33, %rd25, 144115188075855871;
and.b64 %rd120, %rd236, 16256;
or.b64 %rd121, %rd120, %rd235;
cvt.u32.u64 %r4, %rd121;
add.s32 %r5, %r4, 1;
or.b64 %rd122, %rd32, %rd33;
cvt.u64.u32 %rd123, %r5;
or.b64 %rd34, %rd122, %rd123;
and.b64 %rd124, %rd34, 15;
setp.ne.s64 %p5, %rd124, 0;
@%p5 bra LBB2_37;
bra.uni LBB2_8;
LBB2_37:
and.b64 %rd125, %rd34, 3;
setp.ne.s64 %p6, %rd125, 0;
@%p6 bra LBB2_69;
bra.uni LBB2_38;
LBB2_69:
setp.gt.u32 %p7, %r4, 14;
@%p7 bra LBB2_72;
setp.gt.u32 %p19, %r2, %r4;
@%p19 bra LBB2_90;
add.s64 %rd172, %rd33, %rd22;
add.s64 %rd84, %rd32, %rd22;
ld.global.cs.u8 %rd171, [%rd172];
st.global.u8 [%rd84], %rd171;
bra.uni LBB2_90;
LBB2_8:
setp.gt.u32 %p36, %r100, %r4;
@%p36 bra LBB2_90;
cvt.u32.u64 %r6, %rd13;
add.s64 %rd191, %rd33, %rd12;
ld.global.cs.v2.u64 {%rd189, %rd190}, [%rd191];
setp.gt.u32 %p37, %r6, %r4;
mov.u64 %rd256, 0;
mov.u64 %rd244, %rd256;
mov.u64 %rd245, %rd256;
@%p37 bra LBB2_11;
add.s64 %rd196, %rd33, %rd13;
ld.global.cs.v2.u64 {%rd244, %rd245}, [%rd196];
LBB2_11:
cvt.u32.u64 %r7, %rd14;
setp.gt.u32 %p38, %r7, %r4;
mov.u64 %rd246, %rd256;
mov.u64 %rd247, %rd256;
@%p38 bra LBB2_13;
add.s64 %rd201, %rd33, %rd14;
ld.global.cs.v2.u64 {%rd246, %rd247}, [%rd201];
LBB2_13:
cvt.u32.u64 %r8, %rd15;
setp.gt.u32 %p39, %r8, %r4;
mov.u64 %rd248, %rd256;
mov.u64 %rd249, %rd256;
@%p39 bra LBB2_15;
add.s64 %rd206, %rd33, %rd15;
ld.global.cs.v2.u64 {%rd248, %rd249}, [%rd206];
LBB2_15:
cvt.u32.u64 %r9, %rd16;
setp.gt.u32 %p40, %r9, %r4;
mov.u64 %rd250, %rd256;
mov.u64 %rd251, %rd256;
@%p40 bra LBB2_17;
add.s64 %rd211, %rd33, %rd16;
ld.global.cs.v2.u64 {%rd250, %rd251}, [%rd211];
LBB2_17:
cvt.u32.u64 %r10, %rd17;
setp.gt.u32 %p41, %r10, %r4;
mov.u64 %rd252, %rd256;
mov.u64 %rd253, %rd256;
@%p41 bra LBB2_19;
add.s64 %rd216, %rd33, %rd17;
ld.global.cs.v2.u64 {%rd252, %rd253}, [%rd216];
LBB2_19:
cvt.u32.u64 %r11, %rd18;
setp.gt.u32 %p42, %r11, %r4;
mov.u64 %rd254, %rd256;
mov.u64 %rd255, %rd256;
@%p42 bra LBB2_21;
add.s64 %rd221, %rd33, %rd18;
ld.global.cs.v2.u64 {%rd254, %rd255}, [%rd221];
LBB2_21:
cvt.u32.u64 %r12, %rd19;
setp.gt.u32 %p43, %r12, %r4;
mov.u64 %rd257, %rd256;
@%p43 bra LBB2_23;
add.s64 %rd226, %rd33, %rd19;
ld.global.cs.v2.u64 {%rd256, %rd257}, [%rd226];
LBB2_23:
add.s64 %rd227, %rd32, %rd12;
st.global.v2.u64 [%rd227], {%rd189, %rd190};
@%p37 bra LBB2_25;
add.s64 %rd65, %rd32, %rd13;
st.global.v2.u64 [%rd65], {%rd244, %rd245};
LBB2_25:
@%p38 bra LBB2_27;
add.s64 %rd66, %rd32, %rd14;
st.global.v2.u64 [%rd66], {%rd246, %rd247};
LBB2_27:
@%p39 bra LBB2_29;
add.s64 %rd67, %rd32, %rd15;
st.global.v2.u64 [%rd67], {%rd248, %rd249};
LBB2_29:
@%p40 bra LBB2_31;
add.s64 %rd68, %rd32, %rd16;
st.global.v2.u64 [%rd68], {%rd250, %rd251};
LBB2_31:
@%p41 bra LBB2_33;
add.s64 %rd69, %rd32, %rd17;
st.global.v2.u64 [%rd69], {%rd252, %rd253};
LBB2_33:
@%p42 bra LBB2_35;
add.s64 %rd70, %rd32, %rd18;
st.global.v2.u64 [%rd70], {%rd254, %rd255};
LBB2_35:
@%p43 bra LBB2_90;
add.s64 %rd71, %rd32, %rd19;
st.global.v2.u64 [%rd71], {%rd256, %rd257};
bra.uni LBB2_90;
LBB2_38:
setp.gt.u32 %p20, %r3, %r4;
@%p20 bra LBB2_90;
mov.u64 %rd258, %rd23;
bra.uni LBB2_40;
LBB2_68:
add.s64 %rd258, %rd258, 4096;
cvt.u32.u64 %r99, %rd258;
setp.gt.u32 %p35, %r99, %r4;
@%p35 bra LBB2_90;
LBB2_40:
add.s64 %rd174, %rd33, %rd258;
ld.global.cs.u32 %rd173, [%rd174];
cvt.u32.u64 %r86, %rd258;
add.s32 %r14, %r86, 512;
setp.gt.u32 %p21, %r14, %r4;
mov.u32 %r109, 0;
mov.u32 %r103, %r109;
@%p21 bra LBB2_42;
add.s64 %rd176, %rd174, 512;
ld.global.cs.u32 %rd175, [%rd176];
cvt.u32.u64 %r103, %rd175;
LBB2_42:
add.s32 %r17, %r86, 1024;
setp.gt.u32 %p22, %r17, %r4;
mov.u32 %r104, %r109;
@%p22 bra LBB2_44;
add.s64 %rd178, %rd174, 1024;
ld.global.cs.u32 %rd177, [%rd178];
cvt.u32.u64 %r104, %rd177;
LBB2_44:
add.s32 %r20, %r86, 1536;
setp.gt.u32 %p23, %r20, %r4;
mov.u32 %r105, %r109;
@%p23 bra LBB2_46;
add.s64 %rd180, %rd174, 1536;
ld.global.cs.u32 %rd179, [%rd180];
cvt.u32.u64 %r105, %rd179;
LBB2_46:
add.s32 %r23, %r86, 2048;
setp.gt.u32 %p24, %r23, %r4;
mov.u32 %r106, %r109;
@%p24 bra LBB2_48;
add.s64 %rd182, %rd174, 2048;
ld.global.cs.u32 %rd181, [%rd182];
cvt.u32.u64 %r106, %rd181;
LBB2_48:
add.s32 %r26, %r86, 2560;
setp.gt.u32 %p25, %r26, %r4;
mov.u32 %r107, %r109;
@%p25 bra LBB2_50;
add.s64 %rd184, %rd174, 2560;
ld.global.cs.u32 %rd183, [%rd184];
cvt.u32.u64 %r107, %rd183;
LBB2_50:
add.s32 %r29, %r86, 3072;
setp.gt.u32 %p26, %r29, %r4;
mov.u32 %r108, %r109;
@%p26 bra LBB2_52;
add.s64 %rd186, %rd174, 3072;
ld.global.cs.u32 %rd185, [%rd186];
cvt.u32.u64 %r108, %rd185;
LBB2_52:
add.s32 %r32, %r86, 3584;
setp.gt.u32 %p27, %r32, %r4;
@%p27 bra LBB2_54;
add.s64 %rd188, %rd174, 3584;
ld.global.cs.u32 %rd187, [%rd188];
cvt.u32.u64 %r109, %rd187;
LBB2_54:
cvt.u32.u64 %r13, %rd173;
add.s64 %rd81, %rd32, %rd258;
st.global.u32 [%rd81], %r13;
@%p21 bra LBB2_56;
st.global.u32 [%rd81+512], %r103;
LBB2_56:
@%p22 bra LBB2_58;
st.global.u32 [%rd81+1024], %r104;
LBB2_58:
@%p23 bra LBB2_60;
st.global.u32 [%rd81+1536], %r105;
LBB2_60:
@%p24 bra LBB2_62;
st.global.u32 [%rd81+2048], %r106;
LBB2_62:
@%p25 bra LBB2_64;
st.global.u32 [%rd81+2560], %r107;
LBB2_64:
@%p26 bra LBB2_66;
st.global.u32 [%rd81+3072], %r108;
LBB2_66:
@%p27 bra LBB2_68;
st.global.u32 [%rd81+3584], %r109;
bra.uni LBB2_68;
LBB2_72:
cvt.u32.u64 %r66, %rd26;
neg.s32 %r67, %r66;
and.b32 %r68, %r67, 3;
or.b32 %r35, %r68, 4;
sub.s32 %r69, %r4, %r35;
add.s32 %r70, %r69, -3;
and.b32 %r36, %r70, -4;
setp.ge.u32 %p8, %r3, %r36;
@%p8 bra LBB2_87;
mov.u32 %r102, 0;
cvt.u64.u32 %rd126, %r35;
add.s64 %rd127, %rd33, %rd126;
cvt.u32.u64 %r71, %rd127;
and.b32 %r37, %r71, 3;
and.b64 %rd85, %rd127, 288230376151711740;
add.s64 %rd86, %rd32, %rd126;
add.s64 %rd87, %rd85, 4;
shl.b32 %r72, %r37, 3;
cvt.u64.u32 %rd88, %r72;
mov.u32 %r110, %r3;
bra.uni LBB2_74;
LBB2_86:
add.s32 %r110, %r77, 2048;
setp.lt.u32 %p15, %r110, %r36;
@%p15 bra LBB2_74;
bra.uni LBB2_87;
LBB2_74:
cvt.u64.u32 %rd89, %r110;
add.s64 %rd129, %rd85, %rd89;
ld.global.cs.u32 %rd128, [%rd129];
add.s64 %rd131, %rd87, %rd89;
ld.global.cs.u32 %rd130, [%rd131];
cvt.u32.u64 %r74, %rd88;
add.s32 %r40, %r110, 512;
setp.ge.u32 %p9, %r40, %r36;
cvt.u64.u32 %rd234, %r40;
mov.u32 %r111, %r102;
@%p9 bra LBB2_76;
add.s64 %rd137, %rd85, %rd234;
ld.global.cs.u32 %rd136, [%rd137];
and.b64 %rd141, %rd136, 4294967295;
add.s64 %rd139, %rd87, %rd234;
ld.global.cs.u32 %rd138, [%rd139];
shl.b64 %rd142, %rd138, 32;
or.b64 %rd143, %rd142, %rd141;
shr.u64 %rd144, %rd143, %r74;
cvt.u32.u64 %r111, %rd144;
LBB2_76:
cvt.u32.u64 %r77, %rd89;
add.s32 %r43, %r77, 1024;
setp.ge.u32 %p10, %r43, %r36;
cvt.u64.u32 %rd233, %r43;
mov.u32 %r112, %r102;
@%p10 bra LBB2_78;
add.s64 %rd146, %rd85, %rd233;
ld.global.cs.u32 %rd145, [%rd146];
and.b64 %rd150, %rd145, 4294967295;
add.s64 %rd148, %rd87, %rd233;
ld.global.cs.u32 %rd147, [%rd148];
shl.b64 %rd151, %rd147, 32;
or.b64 %rd152, %rd151, %rd150;
shr.u64 %rd153, %rd152, %r74;
cvt.u32.u64 %r112, %rd153;
LBB2_78:
add.s32 %r46, %r77, 1536;
setp.ge.u32 %p11, %r46, %r36;
cvt.u64.u32 %rd232, %r46;
mov.u32 %r113, %r102;
@%p11 bra LBB2_80;
add.s64 %rd155, %rd85, %rd232;
ld.global.cs.u32 %rd154, [%rd155];
and.b64 %rd159, %rd154, 4294967295;
add.s64 %rd157, %rd87, %rd232;
ld.global.cs.u32 %rd156, [%rd157];
shl.b64 %rd160, %rd156, 32;
or.b64 %rd161, %rd160, %rd159;
shr.u64 %rd162, %rd161, %r74;
cvt.u32.u64 %r113, %rd162;
LBB2_80:
and.b64 %rd132, %rd128, 4294967295;
shl.b64 %rd133, %rd130, 32;
or.b64 %rd134, %rd133, %rd132;
shr.u64 %rd135, %rd134, %r74;
cvt.u32.u64 %r39, %rd135;
add.s64 %rd163, %rd86, %rd89;
st.global.u32 [%rd163], %r39;
@%p9 bra LBB2_82;
add.s64 %rd90, %rd86, %rd234;
st.global.u32 [%rd90], %r111;
LBB2_82:
@%p10 bra LBB2_84;
add.s64 %rd91, %rd86, %rd233;
st.global.u32 [%rd91], %r112;
LBB2_84:
@%p11 bra LBB2_86;
add.s64 %rd92, %rd86, %rd232;
st.global.u32 [%rd92], %r113;
bra.uni LBB2_86;
LBB2_87:
sub.s32 %r50, %r5, %r36;
setp.le.u32 %p16, %r50, %r2;
@%p16 bra LBB2_90;
mov.u32 %r114, %r2;
LBB2_89:
setp.lt.u32 %p17, %r114, %r35;
selp.b32 %r83, 0, %r36, %p17;
add.s32 %r84, %r83, %r114;
cvt.u64.u32 %rd169, %r84;
add.s64 %rd170, %rd32, %rd169;
add.s64 %rd168, %rd33, %rd169;
ld.global.cs.u8 %rd167, [%rd168];
st.global.u8 [%rd170], %rd167;
add.s32 %r114, %r114, 128;
setp.lt.u32 %p18, %r114, %r50;
@%p18 bra LBB2_89;
LBB2_90:
@%p51 bra LBB2_93;
and.b64 %rd230, %rd236, 16256;
or.b64 %rd231, %rd230, %rd235;
cvt.u32.u64 %r101, %rd231;
setp.lt.u32 %p52, %r101, 1023;
@%p52 bra LBB2_93;
membar.gl;
bra.uni LBB2_93;
}
.visible .entry gpuferry_copy_blocks(
.param .align 8 .b8 gpuferry_copy_blocks_param_0[3720]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<106>;
.reg .b16 %rs<10>;
.reg .b32 %r<211>;
.reg .b64 %rd<474>;
mov.b64 %rd144, gpuferry_copy_blocks_param_0;
mov.u64 %rd1, %rd144;
mov.u32 %r80, %ntid.x;
mov.u32 %r81, %ctaid.x;
mul.wide.u32 %rd145, %r80, %r81;
mov.u32 %r82, %tid.x;
cvt.u64.u32 %rd146, %r82;
add.s64 %rd2, %rd145, %rd146;
ld.param.u64 %rd147, [gpuferry_copy_blocks_param_0+8];
ld.param.u32 %rd4, [gpuferry_copy_blocks_param_0+52];
mul.lo.s64 %rd148, %rd147, %rd4;
ld.param.u64 %rd5, [gpuferry_copy_blocks_param_0+24];
mul.lo.s64 %rd6, %rd148, %rd5;
ld.param.u32 %r84, [gpuferry_copy_blocks_param_0+60];
ld.param.u32 %r1, [gpuferry_copy_blocks_param_0+64];
shr.u64 %rd449, %rd2, %r84;
setp.ge.u64 %p3, %rd449, %rd6;
mov.u64 %rd458, 0;
mov.u64 %rd459, %rd458;
@%p3 bra LBB3_35;
or.b64 %rd149, %rd449, %rd5;
and.b64 %rd150, %rd149, -4294967296;
setp.ne.s64 %p4, %rd150, 0;
@%p4 bra LBB3_3;
bra.uni LBB3_2;
LBB3_3:
div.u64 %rd11, %rd449, %rd5;
bra.uni LBB3_4;
LBB3_2:
cvt.u32.u64 %r85, %rd5;
cvt.u32.u64 %r86, %rd449;
div.u32 %r87, %r86, %r85;
cvt.u64.u32 %rd11, %r87;
LBB3_4:
and.b64 %rd153, %rd11, -4294967296;
setp.ne.s64 %p5, %rd153, 0;
@%p5 bra LBB3_6;
bra.uni LBB3_5;
LBB3_6:
div.u64 %rd16, %rd11, %rd4;
bra.uni LBB3_7;
LBB3_5:
cvt.u32.u64 %r88, %rd4;
cvt.u32.u64 %r89, %rd11;
div.u32 %r90, %r89, %r88;
cvt.u64.u32 %rd16, %r90;
LBB3_7:
ld.param.u32 %r91, [%rd1+80];
setp.ne.s32 %p6, %r91, 8;
ld.param.u64 %rd18, [%rd1+72];
@%p6 bra LBB3_11;
setp.ne.s64 %p9, %rd18, 0;
@%p9 bra LBB3_10;
bra.uni LBB3_9;
LBB3_10:
shl.b64 %rd161, %rd16, 3;
add.s64 %rd162, %rd18, %rd161;
ld.global.u64 %rd22, [%rd162];
bra.uni LBB3_15;
LBB3_11:
setp.ne.s64 %p7, %rd18, 0;
shl.b64 %rd437, %rd16, 2;
@%p7 bra LBB3_13;
bra.uni LBB3_12;
LBB3_13:
add.s64 %rd156, %rd18, %rd437;
ld.global.u32 %r192, [%rd156];
bra.uni LBB3_14;
LBB3_9:
shl.b64 %rd163, %rd16, 3;
add.s64 %rd164, %rd1, %rd163;
ld.param.v2.u32 {%r93, %r94}, [%rd164+872];
cvt.u64.u32 %rd165, %r94;
shl.b64 %rd166, %rd165, 32;
cvt.u64.u32 %rd167, %r93;
or.b64 %rd22, %rd166, %rd167;
bra.uni LBB3_15;
LBB3_12:
add.s64 %rd158, %rd1, %rd437;
ld.param.u32 %r192, [%rd158+872];
LBB3_14:
ld.param.u32 %r92, [%rd1+84];
setp.eq.s32 %p8, %r92, 0;
cvt.s64.s32 %rd159, %r192;
cvt.u64.u32 %rd160, %r192;
selp.b64 %rd22, %rd160, %rd159, %p8;
LBB3_15:
ld.param.u32 %r95, [%rd1+84];
setp.eq.s32 %p10, %r95, 0;
setp.gt.s64 %p11, %rd22, -1;
or.pred %p1, %p10, %p11;
ld.param.u32 %r96, [%rd1+1904];
setp.ne.s32 %p12, %r96, 8;
ld.param.u64 %rd23, [%rd1+1896];
@%p12 bra LBB3_19;
setp.ne.s64 %p15, %rd23, 0;
shl.b64 %rd440, %rd16, 3;
@%p15 bra LBB3_18;
bra.uni LBB3_17;
LBB3_18:
add.s64 %rd175, %rd23, %rd440;
ld.global.u64 %rd27, [%rd175];
bra.uni LBB3_23;
LBB3_19:
setp.ne.s64 %p13, %rd23, 0;
@%p13 bra LBB3_21;
bra.uni LBB3_20;
LBB3_21:
shl.b64 %rd168, %rd16, 2;
add.s64 %rd169, %rd23, %rd168;
ld.global.u32 %r193, [%rd169];
bra.uni LBB3_22;
LBB3_17:
add.s64 %rd177, %rd1, %rd440;
ld.param.v2.u32 {%r98, %r99}, [%rd177+2696];
cvt.u64.u32 %rd178, %r99;
shl.b64 %rd179, %rd178, 32;
cvt.u64.u32 %rd180, %r98;
or.b64 %rd27, %rd179, %rd180;
bra.uni LBB3_23;
LBB3_20:
shl.b64 %rd170, %rd16, 2;
add.s64 %rd171, %rd1, %rd170;
ld.param.u32 %r193, [%rd171+2696];
LBB3_22:
ld.param.u32 %r97, [%rd1+1908];
setp.eq.s32 %p14, %r97, 0;
cvt.s64.s32 %rd172, %r193;
cvt.u64.u32 %rd173, %r193;
selp.b64 %rd27, %rd173, %rd172, %p14;
LBB3_23:
ld.param.u32 %r100, [%rd1+1908];
setp.eq.s32 %p16, %r100, 0;
setp.gt.s64 %p17, %rd27, -1;
or.pred %p18, %p16, %p17;
and.pred %p19, %p1, %p18;
mov.u64 %rd459, %rd458;
@!%p19 bra LBB3_35;
bra.uni LBB3_24;
LBB3_24:
ld.param.u64 %rd183, [%rd1+1912];
setp.ge.u64 %p20, %rd27, %rd183;
mov.u64 %rd445, -4611686018427387904;
mov.u64 %rd446, %rd27;
@%p20 bra LBB3_26;
ld.param.u64 %rd185, [%rd1+88];
setp.lt.u64 %p21, %rd22, %rd185;
mov.u64 %rd445, -9223372036854775808;
mov.u64 %rd446, %rd22;
@%p21 bra LBB3_28;
bra.uni LBB3_26;
LBB3_28:
ld.param.u32 %rd12, [%rd1+56];
ld.param.u64 %rd30, [%rd1+40];
setp.eq.s64 %p23, %rd30, 0;
@%p23 bra LBB3_34;
setp.eq.s64 %p24, %rd22, %rd27;
mov.u64 %rd459, %rd458;
@%p24 bra LBB3_35;
ld.param.u32 %r102, [%rd1+48];
setp.eq.s32 %p25, %r102, 0;
@%p25 bra LBB3_32;
add.s64 %rd194, %rd30, %rd27;
mov.u16 %rs4, 1;
st.global.u8 [%rd194], %rs4;
mov.u64 %rd459, %rd458;
bra.uni LBB3_35;
LBB3_26:
ld.param.u32 %r101, [%rd1+48];
setp.ne.s32 %p22, %r101, 0;
mov.u64 %rd459, %rd458;
@%p22 bra LBB3_35;
ld.param.u64 %rd188, [%rd1];
add.s64 %rd189, %rd188, %rd16;
or.b64 %rd190, %rd189, %rd445;
ld.param.u64 %rd191, [%rd1+32];
st.global.v2.u64 [%rd191], {%rd446, %rd190};
mov.u64 %rd459, %rd458;
bra.uni LBB3_35;
LBB3_32:
add.s64 %rd195, %rd30, %rd22;
ld.global.u8 %rs5, [%rd195];
setp.eq.s16 %p26, %rs5, 0;
@%p26 bra LBB3_34;
ld.param.u64 %rd197, [%rd1];
add.s64 %rd198, %rd197, %rd16;
ld.param.u64 %rd199, [%rd1+32];
or.b64 %rd200, %rd198, -6917529027641081856;
st.global.v2.u64 [%rd199], {%rd22, %rd200};
mov.u64 %rd459, %rd458;
bra.uni LBB3_35;
LBB3_34:
mul.lo.s64 %rd151, %rd11, %rd5;
sub.s64 %rd152, %rd449, %rd151;
mul.lo.s64 %rd154, %rd16, %rd4;
mul.lo.s64 %rd13, %rd152, %rd12;
sub.s64 %rd17, %rd11, %rd154;
ld.param.u64 %rd201, [%rd1+16];
sub.s64 %rd202, %rd201, %rd13;
shl.b64 %rd203, %rd17, 3;
add.s64 %rd204, %rd1, %rd203;
ld.param.u64 %rd205, [%rd204+104];
ld.param.u64 %rd206, [%rd1+96];
mul.lo.s64 %rd207, %rd206, %rd22;
add.s64 %rd208, %rd205, %rd13;
add.s64 %rd209, %rd208, %rd207;
ld.param.u64 %rd210, [%rd204+1928];
ld.param.u64 %rd211, [%rd1+1920];
mul.lo.s64 %rd212, %rd211, %rd27;
add.s64 %rd213, %rd210, %rd13;
add.s64 %rd214, %rd213, %rd212;
min.u64 %rd215, %rd202, %rd12;
add.s64 %rd216, %rd215, -1;
shl.b64 %rd217, %rd216, 57;
or.b64 %rd458, %rd217, %rd209;
shl.b64 %rd218, %rd216, 50;
and.b64 %rd219, %rd218, -144115188075855872;
or.b64 %rd459, %rd214, %rd219;
LBB3_35:
@%p3 bra LBB3_167;
mov.u32 %r83, %nctaid.x;
mul.wide.u32 %rd3, %r80, %r83;
cvt.u64.u32 %rd7, %r84;
mov.u64 %rd438, -4611686018427387904;
mov.u64 %rd439, -9223372036854775808;
cvt.u32.u64 %r103, %rd7;
shr.u64 %rd35, %rd3, %r103;
cvt.u32.u64 %r104, %rd2;
mov.u32 %r105, 1;
shl.b32 %r8, %r105, %r103;
add.s32 %r106, %r8, -1;
and.b32 %r9, %r106, %r104;
shl.b32 %r10, %r8, 2;
shl.b32 %r11, %r9, 2;
mov.u32 %r107, 12;
shl.b32 %r12, %r107, %r103;
mov.u32 %r108, 20;
shl.b32 %r13, %r108, %r103;
mov.u32 %r109, 24;
shl.b32 %r14, %r109, %r103;
mov.u32 %r110, 28;
shl.b32 %r15, %r110, %r103;
shl.b32 %r16, %r9, 4;
mov.u32 %r111, 48;
shl.b32 %r17, %r111, %r103;
mov.u32 %r112, 80;
shl.b32 %r18, %r112, %r103;
mov.u32 %r113, 96;
shl.b32 %r19, %r113, %r103;
mov.u32 %r114, 112;
shl.b32 %r20, %r114, %r103;
shl.b32 %r21, %r8, 4;
shl.b32 %r22, %r8, 3;
shl.b32 %r23, %r8, 5;
shl.b32 %r24, %r8, 7;
shl.b32 %r25, %r8, 6;
mov.u16 %rs6, 1;
setp.eq.s32 %p103, %r1, 0;
mov.u16 %rs8, 0;
bra.uni LBB3_37;
LBB3_166:
setp.lt.u64 %p105, %rd449, %rd6;
@%p105 bra LBB3_37;
bra.uni LBB3_167;
LBB3_37:
mov.u64 %rd38, %rd458;
mov.u64 %rd37, %rd459;
add.s64 %rd449, %rd449, %rd35;
setp.ge.u64 %p28, %rd449, %rd6;
@%p28 bra LBB3_72;
ld.param.u64 %rd40, [%rd1+24];
or.b64 %rd220, %rd449, %rd40;
and.b64 %rd221, %rd220, -4294967296;
setp.ne.s64 %p29, %rd221, 0;
@%p29 bra LBB3_40;
bra.uni LBB3_39;
LBB3_40:
div.u64 %rd43, %rd449, %rd40;
bra.uni LBB3_41;
LBB3_39:
cvt.u32.u64 %r115, %rd40;
cvt.u32.u64 %r116, %rd449;
div.u32 %r117, %r116, %r115;
cvt.u64.u32 %rd43, %r117;
LBB3_41:
ld.param.u32 %rd46, [%rd1+52];
and.b64 %rd224, %rd43, -4294967296;
setp.ne.s64 %p30, %rd224, 0;
@%p30 bra LBB3_43;
bra.uni LBB3_42;
LBB3_43:
div.u64 %rd49, %rd43, %rd46;
bra.uni LBB3_44;
LBB3_42:
cvt.u32.u64 %r118, %rd46;
cvt.u32.u64 %r119, %rd43;
div.u32 %r120, %r119, %r118;
cvt.u64.u32 %rd49, %r120;
LBB3_44:
ld.param.u32 %r121, [%rd1+80];
setp.ne.s32 %p31, %r121, 8;
ld.param.u64 %rd51, [%rd1+72];
@%p31 bra LBB3_48;
setp.ne.s64 %p34, %rd51, 0;
@%p34 bra LBB3_47;
bra.uni LBB3_46;
LBB3_47:
shl.b64 %rd232, %rd49, 3;
add.s64 %rd233, %rd51, %rd232;
ld.global.u64 %rd55, [%rd233];
bra.uni LBB3_52;
LBB3_48:
setp.ne.s64 %p32, %rd51, 0;
shl.b64 %rd435, %rd49, 2;
@%p32 bra LBB3_50;
bra.uni LBB3_49;
LBB3_50:
add.s64 %rd227, %rd51, %rd435;
ld.global.u32 %r194, [%rd227];
bra.uni LBB3_51;
LBB3_46:
shl.b64 %rd234, %rd49, 3;
add.s64 %rd235, %rd1, %rd234;
ld.param.v2.u32 {%r123, %r124}, [%rd235+872];
cvt.u64.u32 %rd236, %r124;
shl.b64 %rd237, %rd236, 32;
cvt.u64.u32 %rd238, %r123;
or.b64 %rd55, %rd237, %rd238;
bra.uni LBB3_52;
LBB3_49:
add.s64 %rd229, %rd1, %rd435;
ld.param.u32 %r194, [%rd229+872];
LBB3_51:
ld.param.u32 %r122, [%rd1+84];
setp.eq.s32 %p33, %r122, 0;
cvt.s64.s32 %rd230, %r194;
cvt.u64.u32 %rd231, %r194;
selp.b64 %rd55, %rd231, %rd230, %p33;
LBB3_52:
ld.param.u32 %rd44, [%rd1+56];
ld.param.u32 %r125, [%rd1+84];
ld.param.u32 %r126, [%rd1+1904];
setp.ne.s32 %p37, %r126, 8;
ld.param.u64 %rd56, [%rd1+1896];
@%p37 bra LBB3_56;
setp.ne.s64 %p40, %rd56, 0;
shl.b64 %rd436, %rd49, 3;
@%p40 bra LBB3_55;
bra.uni LBB3_54;
LBB3_55:
add.s64 %rd246, %rd56, %rd436;
ld.global.u64 %rd60, [%rd246];
bra.uni LBB3_60;
LBB3_56:
setp.ne.s64 %p38, %rd56, 0;
@%p38 bra LBB3_58;
bra.uni LBB3_57;
LBB3_58:
shl.b64 %rd239, %rd49, 2;
add.s64 %rd240, %rd56, %rd239;
ld.global.u32 %r195, [%rd240];
bra.uni LBB3_59;
LBB3_54:
add.s64 %rd248, %rd1, %rd436;
ld.param.v2.u32 {%r128, %r129}, [%rd248+2696];
cvt.u64.u32 %rd249, %r129;
shl.b64 %rd250, %rd249, 32;
cvt.u64.u32 %rd251, %r128;
or.b64 %rd60, %rd250, %rd251;
bra.uni LBB3_60;
LBB3_57:
shl.b64 %rd241, %rd49, 2;
add.s64 %rd242, %rd1, %rd241;
ld.param.u32 %r195, [%rd242+2696];
LBB3_59:
ld.param.u32 %r127, [%rd1+1908];
setp.eq.s32 %p39, %r127, 0;
cvt.s64.s32 %rd243, %r195;
cvt.u64.u32 %rd244, %r195;
selp.b64 %rd60, %rd244, %rd243, %p39;
LBB3_60:
setp.eq.s32 %p35, %r125, 0;
setp.gt.s64 %p36, %rd55, -1;
or.pred %p2, %p35, %p36;
ld.param.u32 %r130, [%rd1+1908];
setp.eq.s32 %p41, %r130, 0;
setp.gt.s64 %p42, %rd60, -1;
or.pred %p43, %p41, %p42;
and.pred %p44, %p2, %p43;
mov.u64 %rd458, 0;
mov.u64 %rd459, %rd458;
@!%p44 bra LBB3_72;
bra.uni LBB3_61;
LBB3_61:
ld.param.u64 %rd254, [%rd1+1912];
setp.ge.u64 %p45, %rd60, %rd254;
mov.u64 %rd456, %rd438;
mov.u64 %rd457, %rd60;
@%p45 bra LBB3_63;
ld.param.u64 %rd256, [%rd1+88];
setp.lt.u64 %p46, %rd55, %rd256;
mov.u64 %rd456, %rd439;
mov.u64 %rd457, %rd55;
@%p46 bra LBB3_65;
bra.uni LBB3_63;
LBB3_65:
ld.param.u64 %rd63, [%rd1+40];
setp.eq.s64 %p48, %rd63, 0;
@%p48 bra LBB3_71;
setp.eq.s64 %p49, %rd55, %rd60;
mov.u64 %rd459, %rd458;
@%p49 bra LBB3_72;
ld.param.u32 %r132, [%rd1+48];
setp.eq.s32 %p50, %r132, 0;
@%p50 bra LBB3_69;
add.s64 %rd265, %rd63, %rd60;
st.global.u8 [%rd265], %rs6;
mov.u64 %rd459, %rd458;
bra.uni LBB3_72;
LBB3_63:
ld.param.u32 %r131, [%rd1+48];
setp.ne.s32 %p47, %r131, 0;
mov.u64 %rd459, %rd458;
@%p47 bra LBB3_72;
ld.param.u64 %rd259, [%rd1];
add.s64 %rd260, %rd259, %rd49;
or.b64 %rd261, %rd260, %rd456;
ld.param.u64 %rd262, [%rd1+32];
st.global.v2.u64 [%rd262], {%rd457, %rd261};
mov.u64 %rd459, %rd458;
bra.uni LBB3_72;
LBB3_69:
add.s64 %rd266, %rd63, %rd55;
ld.global.u8 %rs7, [%rd266];
setp.eq.s16 %p51, %rs7, 0;
@%p51 bra LBB3_71;
ld.param.u64 %rd268, [%rd1];
add.s64 %rd269, %rd268, %rd49;
ld.param.u64 %rd270, [%rd1+32];
or.b64 %rd271, %rd269, -6917529027641081856;
st.global.v2.u64 [%rd270], {%rd55, %rd271};
mov.u64 %rd459, %rd458;
bra.uni LBB3_72;
LBB3_71:
mul.lo.s64 %rd222, %rd43, %rd40;
sub.s64 %rd223, %rd449, %rd222;
mul.lo.s64 %rd225, %rd49, %rd46;
mul.lo.s64 %rd45, %rd223, %rd44;
sub.s64 %rd50, %rd43, %rd225;
ld.param.u64 %rd272, [%rd1+16];
sub.s64 %rd273, %rd272, %rd45;
shl.b64 %rd274, %rd50, 3;
add.s64 %rd275, %rd1, %rd274;
ld.param.u64 %rd276, [%rd275+104];
ld.param.u64 %rd277, [%rd1+96];
mul.lo.s64 %rd278, %rd277, %rd55;
add.s64 %rd279, %rd276, %rd45;
add.s64 %rd280, %rd279, %rd278;
ld.param.u64 %rd281, [%rd275+1928];
ld.param.u64 %rd282, [%rd1+1920];
mul.lo.s64 %rd283, %rd282, %rd60;
add.s64 %rd284, %rd281, %rd45;
add.s64 %rd285, %rd284, %rd283;
min.u64 %rd286, %rd273, %rd44;
add.s64 %rd287, %rd286, -1;
shl.b64 %rd288, %rd287, 57;
or.b64 %rd458, %rd288, %rd280;
shl.b64 %rd289, %rd287, 50;
and.b64 %rd290, %rd289, -144115188075855872;
or.b64 %rd459, %rd285, %rd290;
LBB3_72:
and.b64 %rd68, %rd38, 144115188075855871;
setp.eq.s64 %p52, %rd68, 0;
shr.u64 %rd433, %rd38, 57;
shr.u64 %rd434, %rd37, 50;
@%p52 bra LBB3_163;
and.b64 %rd69, %rd37, 144115188075855871;
and.b64 %rd293, %rd434, 16256;
or.b64 %rd294, %rd293, %rd433;
cvt.u32.u64 %r32, %rd294;
add.s32 %r33, %r32, 1;
or.b64 %rd295, %rd68, %rd69;
cvt.u64.u32 %rd296, %r33;
or.b64 %rd70, %rd295, %rd296;
and.b64 %rd297, %rd70, 15;
setp.ne.s64 %p53, %rd297, 0;
@%p53 bra LBB3_105;
bra.uni LBB3_74;
LBB3_105:
and.b64 %rd298, %rd70, 3;
setp.ne.s64 %p54, %rd298, 0;
@%p54 bra LBB3_137;
bra.uni LBB3_106;
LBB3_137:
setp.gt.u32 %p55, %r32, 14;
@%p55 bra LBB3_145;
setp.gt.u32 %p67, %r9, %r32;
@%p67 bra LBB3_163;
mov.u32 %r205, %r9;
bra.uni LBB3_140;
LBB3_144:
add.s32 %r205, %r153, %r8;
setp.gt.u32 %p70, %r205, %r32;
@%p70 bra LBB3_163;
LBB3_140:
cvt.u64.u32 %rd131, %r205;
add.s64 %rd345, %rd69, %rd131;
ld.global.cs.u8 %rd344, [%rd345];
add.s32 %r152, %r205, %r8;
setp.gt.u32 %p68, %r152, %r32;
cvt.u64.u32 %rd132, %r152;
mov.u16 %rs9, %rs8;
@%p68 bra LBB3_142;
add.s64 %rd347, %rd69, %rd132;
ld.global.cs.u8 %rd346, [%rd347];
cvt.u16.u64 %rs9, %rd346;
LBB3_142:
cvt.u16.u64 %rs1, %rd344;
cvt.u32.u64 %r153, %rd132;
setp.gt.u32 %p69, %r153, %r32;
add.s64 %rd348, %rd68, %rd131;
st.global.u8 [%rd348], %rs1;
@%p69 bra LBB3_144;
add.s64 %rd134, %rd68, %rd132;
st.global.u8 [%rd134], %rs9;
bra.uni LBB3_144;
LBB3_74:
setp.gt.u32 %p87, %r16, %r32;
@%p87 bra LBB3_163;
mov.u32 %r196, %r16;
bra.uni LBB3_76;
LBB3_104:
add.s32 %r196, %r183, %r24;
setp.gt.u32 %p102, %r196, %r32;
@%p102 bra LBB3_163;
LBB3_76:
cvt.u64.u32 %rd71, %r196;
add.s64 %rd368, %rd69, %rd71;
ld.global.cs.v2.u64 {%rd366, %rd367}, [%rd368];
add.s32 %r35, %r21, %r196;
setp.gt.u32 %p88, %r35, %r32;
mov.u64 %rd472, 0;
cvt.u64.u32 %rd426, %r35;
mov.u64 %rd460, %rd472;
mov.u64 %rd461, %rd472;
@%p88 bra LBB3_78;
add.s64 %rd373, %rd69, %rd426;
ld.global.cs.v2.u64 {%rd460, %rd461}, [%rd373];
LBB3_78:
cvt.u32.u64 %r183, %rd71;
add.s32 %r36, %r23, %r183;
setp.gt.u32 %p89, %r36, %r32;
cvt.u64.u32 %rd427, %r36;
mov.u64 %rd462, %rd472;
mov.u64 %rd463, %rd472;
@%p89 bra LBB3_80;
add.s64 %rd379, %rd69, %rd427;
ld.global.cs.v2.u64 {%rd462, %rd463}, [%rd379];
LBB3_80:
add.s32 %r37, %r17, %r183;
setp.gt.u32 %p90, %r37, %r32;
cvt.u64.u32 %rd428, %r37;
mov.u64 %rd464, %rd472;
mov.u64 %rd465, %rd472;
@%p90 bra LBB3_82;
add.s64 %rd385, %rd69, %rd428;
ld.global.cs.v2.u64 {%rd464, %rd465}, [%rd385];
LBB3_82:
add.s32 %r38, %r25, %r183;
setp.gt.u32 %p91, %r38, %r32;
cvt.u64.u32 %rd429, %r38;
mov.u64 %rd466, %rd472;
mov.u64 %rd467, %rd472;
@%p91 bra LBB3_84;
add.s64 %rd391, %rd69, %rd429;
ld.global.cs.v2.u64 {%rd466, %rd467}, [%rd391];
LBB3_84:
add.s32 %r39, %r18, %r183;
setp.gt.u32 %p92, %r39, %r32;
cvt.u64.u32 %rd430, %r39;
mov.u64 %rd468, %rd472;
mov.u64 %rd469, %rd472;
@%p92 bra LBB3_86;
add.s64 %rd397, %rd69, %rd430;
ld.global.cs.v2.u64 {%rd468, %rd469}, [%rd397];
LBB3_86:
add.s32 %r40, %r19, %r183;
setp.gt.u32 %p93, %r40, %r32;
cvt.u64.u32 %rd431, %r40;
mov.u64 %rd470, %rd472;
mov.u64 %rd471, %rd472;
@%p93 bra LBB3_88;
add.s64 %rd403, %rd69, %rd431;
ld.global.cs.v2.u64 {%rd470, %rd471}, [%rd403];
LBB3_88:
add.s32 %r41, %r20, %r183;
setp.gt.u32 %p94, %r41, %r32;
cvt.u64.u32 %rd432, %r41;
mov.u64 %rd473, %rd472;
@%p94 bra LBB3_90;
add.s64 %rd409, %rd69, %rd432;
ld.global.cs.v2.u64 {%rd472, %rd473}, [%rd409];
LBB3_90:
add.s64 %rd411, %rd68, %rd71;
st.global.v2.u64 [%rd411], {%rd366, %rd367};
@%p88 bra LBB3_92;
add.s64 %rd102, %rd68, %rd426;
st.global.v2.u64 [%rd102], {%rd460, %rd461};
LBB3_92:
@%p89 bra LBB3_94;
add.s64 %rd103, %rd68, %rd427;
st.global.v2.u64 [%rd103], {%rd462, %rd463};
LBB3_94:
@%p90 bra LBB3_96;
add.s64 %rd104, %rd68, %rd428;
st.global.v2.u64 [%rd104], {%rd464, %rd465};
LBB3_96:
@%p91 bra LBB3_98;
add.s64 %rd105, %rd68, %rd429;
st.global.v2.u64 [%rd105], {%rd466, %rd467};
LBB3_98:
@%p92 bra LBB3_100;
add.s64 %rd106, %rd68, %rd430;
st.global.v2.u64 [%rd106], {%rd468, %rd469};
LBB3_100:
@%p93 bra LBB3_102;
add.s64 %rd107, %rd68, %rd431;
st.global.v2.u64 [%rd107], {%rd470, %rd471};
LBB3_102:
@%p94 bra LBB3_104;
add.s64 %rd108, %rd68, %rd432;
st.global.v2.u64 [%rd108], {%rd472, %rd473};
bra.uni LBB3_104;
LBB3_106:
setp.gt.u32 %p71, %r11, %r32;
@%p71 bra LBB3_163;
mov.u32 %r197, %r11;
bra.uni LBB3_108;
LBB3_136:
add.s32 %r197, %r158, %r23;
setp.gt.u32 %p86, %r197, %r32;
@%p86 bra LBB3_163;
LBB3_108:
cvt.u64.u32 %rd109, %r197;
add.s64 %rd350, %rd69, %rd109;
ld.global.cs.u32 %rd349, [%rd350];
add.s32 %r156, %r10, %r197;
setp.gt.u32 %p72, %r156, %r32;
cvt.u64.u32 %rd110, %r156;
mov.u32 %r204, 0;
mov.u32 %r198, %r204;
@%p72 bra LBB3_110;
add.s64 %rd352, %rd69, %rd110;
ld.global.cs.u32 %rd351, [%rd352];
cvt.u32.u64 %r198, %rd351;
LBB3_110:
cvt.u32.u64 %r158, %rd109;
add.s32 %r159, %r22, %r158;
setp.gt.u32 %p73, %r159, %r32;
cvt.u64.u32 %rd112, %r159;
mov.u32 %r199, %r204;
@%p73 bra LBB3_112;
add.s64 %rd354, %rd69, %rd112;
ld.global.cs.u32 %rd353, [%rd354];
cvt.u32.u64 %r199, %rd353;
LBB3_112:
add.s32 %r162, %r12, %r158;
setp.gt.u32 %p74, %r162, %r32;
cvt.u64.u32 %rd114, %r162;
mov.u32 %r200, %r204;
@%p74 bra LBB3_114;
add.s64 %rd356, %rd69, %rd114;
ld.global.cs.u32 %rd355, [%rd356];
cvt.u32.u64 %r200, %rd355;
LBB3_114:
add.s32 %r165, %r21, %r158;
setp.gt.u32 %p75, %r165, %r32;
cvt.u64.u32 %rd116, %r165;
mov.u32 %r201, %r204;
@%p75 bra LBB3_116;
add.s64 %rd358, %rd69, %rd116;
ld.global.cs.u32 %rd357, [%rd358];
cvt.u32.u64 %r201, %rd357;
LBB3_116:
add.s32 %r168, %r13, %r158;
setp.gt.u32 %p76, %r168, %r32;
cvt.u64.u32 %rd118, %r168;
mov.u32 %r202, %r204;
@%p76 bra LBB3_118;
add.s64 %rd360, %rd69, %rd118;
ld.global.cs.u32 %rd359, [%rd360];
cvt.u32.u64 %r202, %rd359;
LBB3_118:
add.s32 %r171, %r14, %r158;
setp.gt.u32 %p77, %r171, %r32;
cvt.u64.u32 %rd120, %r171;
mov.u32 %r203, %r204;
@%p77 bra LBB3_120;
add.s64 %rd362, %rd69, %rd120;
ld.global.cs.u32 %rd361, [%rd362];
cvt.u32.u64 %r203, %rd361;
LBB3_120:
add.s32 %r174, %r15, %r158;
setp.gt.u32 %p78, %r174, %r32;
cvt.u64.u32 %rd122, %r174;
@%p78 bra LBB3_122;
add.s64 %rd364, %rd69, %rd122;
ld.global.cs.u32 %rd363, [%rd364];
cvt.u32.u64 %r204, %rd363;
LBB3_122:
cvt.u32.u64 %r44, %rd349;
cvt.u32.u64 %r175, %rd110;
setp.gt.u32 %p79, %r175, %r32;
add.s64 %rd365, %rd68, %rd109;
st.global.u32 [%rd365], %r44;
@%p79 bra LBB3_124;
add.s64 %rd124, %rd68, %rd110;
st.global.u32 [%rd124], %r198;
LBB3_124:
cvt.u32.u64 %r176, %rd112;
setp.gt.u32 %p80, %r176, %r32;
@%p80 bra LBB3_126;
add.s64 %rd125, %rd68, %rd112;
st.global.u32 [%rd125], %r199;
LBB3_126:
cvt.u32.u64 %r177, %rd114;
setp.gt.u32 %p81, %r177, %r32;
@%p81 bra LBB3_128;
add.s64 %rd126, %rd68, %rd114;
st.global.u32 [%rd126], %r200;
LBB3_128:
cvt.u32.u64 %r178, %rd116;
setp.gt.u32 %p82, %r178, %r32;
@%p82 bra LBB3_130;
add.s64 %rd127, %rd68, %rd116;
st.global.u32 [%rd127], %r201;
LBB3_130:
cvt.u32.u64 %r179, %rd118;
setp.gt.u32 %p83, %r179, %r32;
@%p83 bra LBB3_132;
add.s64 %rd128, %rd68, %rd118;
st.global.u32 [%rd128], %r202;
LBB3_132:
cvt.u32.u64 %r180, %rd120;
setp.gt.u32 %p84, %r180, %r32;
@%p84 bra LBB3_134;
add.s64 %rd129, %rd68, %rd120;
st.global.u32 [%rd129], %r203;
LBB3_134:
cvt.u32.u64 %r181, %rd122;
setp.gt.u32 %p85, %r181, %r32;
@%p85 bra LBB3_136;
add.s64 %rd130, %rd68, %rd122;
st.global.u32 [%rd130], %r204;
bra.uni LBB3_136;
LBB3_145:
cvt.u32.u64 %r133, %rd38;
neg.s32 %r134, %r133;
and.b32 %r135, %r134, 3;
or.b32 %r62, %r135, 4;
sub.s32 %r136, %r32, %r62;
add.s32 %r137, %r136, -3;
and.b32 %r63, %r137, -4;
setp.ge.u32 %p56, %r11, %r63;
@%p56 bra LBB3_160;
mov.u32 %r191, 0;
cvt.u64.u32 %rd299, %r62;
add.s64 %rd300, %rd69, %rd299;
cvt.u32.u64 %r138, %rd300;
and.b32 %r64, %r138, 3;
and.b64 %rd135, %rd300, 288230376151711740;
add.s64 %rd136, %rd68, %rd299;
add.s64 %rd137, %rd135, 4;
shl.b32 %r139, %r64, 3;
cvt.u64.u32 %rd138, %r139;
mov.u32 %r206, %r11;
bra.uni LBB3_147;
LBB3_159:
add.s32 %r206, %r144, %r21;
setp.lt.u32 %p63, %r206, %r63;
@%p63 bra LBB3_147;
bra.uni LBB3_160;
LBB3_147:
cvt.u64.u32 %rd139, %r206;
add.s64 %rd302, %rd135, %rd139;
ld.global.cs.u32 %rd301, [%rd302];
add.s64 %rd304, %rd137, %rd139;
ld.global.cs.u32 %rd303, [%rd304];
cvt.u32.u64 %r141, %rd138;
add.s32 %r67, %r10, %r206;
setp.ge.u32 %p57, %r67, %r63;
cvt.u64.u32 %rd425, %r67;
mov.u32 %r207, %r191;
@%p57 bra LBB3_149;
add.s64 %rd310, %rd135, %rd425;
ld.global.cs.u32 %rd309, [%rd310];
and.b64 %rd314, %rd309, 4294967295;
add.s64 %rd312, %rd137, %rd425;
ld.global.cs.u32 %rd311, [%rd312];
shl.b64 %rd315, %rd311, 32;
or.b64 %rd316, %rd315, %rd314;
shr.u64 %rd317, %rd316, %r141;
cvt.u32.u64 %r207, %rd317;
LBB3_149:
cvt.u32.u64 %r144, %rd139;
add.s32 %r70, %r22, %r144;
setp.ge.u32 %p58, %r70, %r63;
cvt.u64.u32 %rd424, %r70;
mov.u32 %r208, %r191;
@%p58 bra LBB3_151;
add.s64 %rd319, %rd135, %rd424;
ld.global.cs.u32 %rd318, [%rd319];
and.b64 %rd323, %rd318, 4294967295;
add.s64 %rd321, %rd137, %rd424;
ld.global.cs.u32 %rd320, [%rd321];
shl.b64 %rd324, %rd320, 32;
or.b64 %rd325, %rd324, %rd323;
shr.u64 %rd326, %rd325, %r141;
cvt.u32.u64 %r208, %rd326;
LBB3_151:
add.s32 %r73, %r12, %r144;
setp.ge.u32 %p59, %r73, %r63;
cvt.u64.u32 %rd423, %r73;
mov.u32 %r209, %r191;
@%p59 bra LBB3_153;
add.s64 %rd328, %rd135, %rd423;
ld.global.cs.u32 %rd327, [%rd328];
and.b64 %rd332, %rd327, 4294967295;
add.s64 %rd330, %rd137, %rd423;
ld.global.cs.u32 %rd329, [%rd330];
shl.b64 %rd333, %rd329, 32;
or.b64 %rd334, %rd333, %rd332;
shr.u64 %rd335, %rd334, %r141;
cvt.u32.u64 %r209, %rd335;
LBB3_153:
and.b64 %rd305, %rd301, 4294967295;
shl.b64 %rd306, %rd303, 32;
or.b64 %rd307, %rd306, %rd305;
shr.u64 %rd308, %rd307, %r141;
cvt.u32.u64 %r66, %rd308;
add.s64 %rd336, %rd136, %rd139;
st.global.u32 [%rd336], %r66;
@%p57 bra LBB3_155;
add.s64 %rd140, %rd136, %rd425;
st.global.u32 [%rd140], %r207;
LBB3_155:
@%p58 bra LBB3_157;
add.s64 %rd141, %rd136, %rd424;
st.global.u32 [%rd141], %r208;
LBB3_157:
@%p59 bra LBB3_159;
add.s64 %rd142, %rd136, %rd423;
st.global.u32 [%rd142], %r209;
bra.uni LBB3_159;
LBB3_160:
sub.s32 %r77, %r33, %r63;
setp.le.u32 %p64, %r77, %r9;
@%p64 bra LBB3_163;
mov.u32 %r210, %r9;
LBB3_162:
setp.lt.u32 %p65, %r210, %r62;
selp.b32 %r150, 0, %r63, %p65;
add.s32 %r151, %r150, %r210;
cvt.u64.u32 %rd342, %r151;
add.s64 %rd343, %rd68, %rd342;
add.s64 %rd341, %rd69, %rd342;
ld.global.cs.u8 %rd340, [%rd341];
st.global.u8 [%rd343], %rd340;
add.s32 %r210, %r210, %r8;
setp.lt.u32 %p66, %r210, %r77;
@%p66 bra LBB3_162;
LBB3_163:
@%p103 bra LBB3_166;
and.b64 %rd421, %rd434, 16256;
or.b64 %rd422, %rd421, %rd433;
cvt.u32.u64 %r190, %rd422;
setp.lt.u32 %p104, %r190, 1023;
@%p104 bra LBB3_166;
membar.gl;
bra.uni LBB3_166;
LBB3_167:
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
.reg .b64 %rd<320>;
mov.u32 %r21, %ntid.x;
mov.u32 %r22, %ctaid.x;
mul.wide.u32 %rd137, %r21, %r22;
mov.u32 %r23, %tid.x;
cvt.u64.u32 %rd138, %r23;
add.s64 %rd274, %rd137, %rd138;
ld.param.u64 %rd4, [gpuferry_copy_box_param_0+24];
setp.ge.u64 %p1, %rd274, %rd4;
@%p1 bra LBB4_136;
mov.b64 %rd136, gpuferry_copy_box_param_0;
mov.u64 %rd1, %rd136;
mov.u32 %r24, %nctaid.x;
mul.wide.u32 %rd3, %r21, %r24;
add.s64 %rd92, %rd1, 72;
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
bra.uni LBB4_2;
LBB4_135:
setp.lt.u64 %p79, %rd274, %rd4;
@%p79 bra LBB4_2;
bra.uni LBB4_136;
LBB4_2:
cvt.u64.u32 %rd11, %r1;
setp.ge.u64 %p2, %rd274, %rd4;
mov.u64 %rd109, 0;
mov.u64 %rd34, %rd109;
mov.u64 %rd35, %rd109;
@%p2 bra LBB4_14;
add.s64 %rd12, %rd6, %rd274;
or.b64 %rd140, %rd12, %rd7;
and.b64 %rd141, %rd140, -4294967296;
setp.ne.s64 %p3, %rd141, 0;
@%p3 bra LBB4_5;
bra.uni LBB4_4;
LBB4_5:
div.u64 %rd269, %rd12, %rd7;
bra.uni LBB4_6;
LBB4_4:
cvt.u32.u64 %r26, %rd12;
div.u32 %r27, %r26, %r25;
cvt.u64.u32 %rd269, %r27;
LBB4_6:
mul.lo.s64 %rd142, %rd269, %rd7;
sub.s64 %rd143, %rd12, %rd142;
mul.lo.s64 %rd270, %rd143, %rd11;
mov.u64 %rd271, %rd270;
@%p4 bra LBB4_13;
mov.u32 %r59, 0;
mov.u64 %rd265, %rd92;
mov.u64 %rd271, %rd270;
bra.uni LBB4_8;
LBB4_11:
div.u64 %rd269, %rd19, %rd22;
LBB4_12:
mul.lo.s64 %rd147, %rd269, %rd22;
sub.s64 %rd148, %rd19, %rd147;
ld.param.u64 %rd149, [%rd265+-8];
mul.lo.s64 %rd150, %rd148, %rd149;
add.s64 %rd271, %rd150, %rd271;
ld.param.u64 %rd151, [%rd265];
mul.lo.s64 %rd152, %rd148, %rd151;
add.s64 %rd270, %rd152, %rd270;
add.s64 %rd265, %rd265, 24;
setp.ne.s32 %p7, %r2, %r59;
@%p7 bra LBB4_8;
bra.uni LBB4_13;
LBB4_8:
.pragma "nounroll";
mov.u64 %rd19, %rd269;
ld.param.u64 %rd22, [%rd265+-16];
add.s32 %r59, %r59, 1;
setp.ge.u32 %p5, %r59, %r2;
mov.u64 %rd269, 0;
@%p5 bra LBB4_12;
or.b64 %rd145, %rd19, %rd22;
and.b64 %rd146, %rd145, -4294967296;
setp.ne.s64 %p6, %rd146, 0;
@%p6 bra LBB4_11;
cvt.u32.u64 %r29, %rd22;
cvt.u32.u64 %r30, %rd19;
div.u32 %r31, %r30, %r29;
cvt.u64.u32 %rd269, %r31;
bra.uni LBB4_12;
LBB4_13:
mul.lo.s64 %rd153, %rd274, %rd11;
selp.b64 %rd154, %rd271, %rd153, %p9;
add.s64 %rd34, %rd154, %rd8;
selp.b64 %rd155, %rd270, %rd153, %p8;
add.s64 %rd35, %rd155, %rd9;
add.s64 %rd274, %rd274, %rd3;
LBB4_14:
setp.ge.u64 %p10, %rd274, %rd4;
mov.u64 %rd59, %rd109;
mov.u64 %rd60, %rd109;
@%p10 bra LBB4_26;
add.s64 %rd37, %rd274, %rd6;
or.b64 %rd157, %rd37, %rd7;
and.b64 %rd158, %rd157, -4294967296;
setp.ne.s64 %p11, %rd158, 0;
@%p11 bra LBB4_17;
bra.uni LBB4_16;
LBB4_17:
div.u64 %rd280, %rd37, %rd7;
bra.uni LBB4_18;
LBB4_16:
cvt.u32.u64 %r33, %rd37;
div.u32 %r34, %r33, %r25;
cvt.u64.u32 %rd280, %r34;
LBB4_18:
mul.lo.s64 %rd159, %rd280, %rd7;
sub.s64 %rd160, %rd37, %rd159;
mul.lo.s64 %rd281, %rd160, %rd11;
mov.u64 %rd282, %rd281;
@%p4 bra LBB4_25;
mov.u32 %r60, 0;
mov.u64 %rd276, %rd92;
mov.u64 %rd282, %rd281;
bra.uni LBB4_20;
LBB4_23:
div.u64 %rd280, %rd44, %rd47;
LBB4_24:
mul.lo.s64 %rd164, %rd280, %rd47;
sub.s64 %rd165, %rd44, %rd164;
ld.param.u64 %rd166, [%rd276+-8];
mul.lo.s64 %rd167, %rd165, %rd166;
add.s64 %rd282, %rd167, %rd282;
ld.param.u64 %rd168, [%rd276];
mul.lo.s64 %rd169, %rd165, %rd168;
add.s64 %rd281, %rd169, %rd281;
add.s64 %rd276, %rd276, 24;
setp.ne.s32 %p15, %r2, %r60;
@%p15 bra LBB4_20;
bra.uni LBB4_25;
LBB4_20:
.pragma "nounroll";
mov.u64 %rd44, %rd280;
ld.param.u64 %rd47, [%rd276+-16];
add.s32 %r60, %r60, 1;
setp.ge.u32 %p13, %r60, %r2;
mov.u64 %rd280, 0;
@%p13 bra LBB4_24;
or.b64 %rd162, %rd44, %rd47;
and.b64 %rd163, %rd162, -4294967296;
setp.ne.s64 %p14, %rd163, 0;
@%p14 bra LBB4_23;
cvt.u32.u64 %r36, %rd47;
cvt.u32.u64 %r37, %rd44;
div.u32 %r38, %r37, %r36;
cvt.u64.u32 %rd280, %r38;
bra.uni LBB4_24;
LBB4_25:
mul.lo.s64 %rd170, %rd274, %rd11;
selp.b64 %rd171, %rd282, %rd170, %p9;
add.s64 %rd59, %rd171, %rd8;
selp.b64 %rd172, %rd281, %rd170, %p8;
add.s64 %rd60, %rd172, %rd9;
add.s64 %rd274, %rd274, %rd3;
LBB4_26:
setp.ge.u64 %p18, %rd274, %rd4;
mov.u64 %rd84, %rd109;
mov.u64 %rd85, %rd109;
@%p18 bra LBB4_38;
add.s64 %rd62, %rd274, %rd6;
or.b64 %rd174, %rd62, %rd7;
and.b64 %rd175, %rd174, -4294967296;
setp.ne.s64 %p19, %rd175, 0;
@%p19 bra LBB4_29;
bra.uni LBB4_28;
LBB4_29:
div.u64 %rd291, %rd62, %rd7;
bra.uni LBB4_30;
LBB4_28:
cvt.u32.u64 %r40, %rd62;
div.u32 %r41, %r40, %r25;
cvt.u64.u32 %rd291, %r41;
LBB4_30:
mul.lo.s64 %rd176, %rd291, %rd7;
sub.s64 %rd177, %rd62, %rd176;
mul.lo.s64 %rd292, %rd177, %rd11;
mov.u64 %rd293, %rd292;
@%p4 bra LBB4_37;
mov.u32 %r61, 0;
mov.u64 %rd287, %rd92;
mov.u64 %rd293, %rd292;
bra.uni LBB4_32;
LBB4_35:
div.u64 %rd291, %rd69, %rd72;
LBB4_36:
mul.lo.s64 %rd181, %rd291, %rd72;
sub.s64 %rd182, %rd69, %rd181;
ld.param.u64 %rd183, [%rd287+-8];
mul.lo.s64 %rd184, %rd182, %rd183;
add.s64 %rd293, %rd184, %rd293;
ld.param.u64 %rd185, [%rd287];
mul.lo.s64 %rd186, %rd182, %rd185;
add.s64 %rd292, %rd186, %rd292;
add.s64 %rd287, %rd287, 24;
setp.ne.s32 %p23, %r2, %r61;
@%p23 bra LBB4_32;
bra.uni LBB4_37;
LBB4_32:
.pragma "nounroll";
mov.u64 %rd69, %rd291;
ld.param.u64 %rd72, [%rd287+-16];
add.s32 %r61, %r61, 1;
setp.ge.u32 %p21, %r61, %r2;
mov.u64 %rd291, 0;
@%p21 bra LBB4_36;
or.b64 %rd179, %rd69, %rd72;
and.b64 %rd180, %rd179, -4294967296;
setp.ne.s64 %p22, %rd180, 0;
@%p22 bra LBB4_35;
cvt.u32.u64 %r43, %rd72;
cvt.u32.u64 %r44, %rd69;
div.u32 %r45, %r44, %r43;
cvt.u64.u32 %rd291, %r45;
bra.uni LBB4_36;
LBB4_37:
mul.lo.s64 %rd187, %rd274, %rd11;
selp.b64 %rd188, %rd293, %rd187, %p9;
add.s64 %rd84, %rd188, %rd8;
selp.b64 %rd189, %rd292, %rd187, %p8;
add.s64 %rd85, %rd189, %rd9;
add.s64 %rd274, %rd274, %rd3;
LBB4_38:
setp.ge.u64 %p26, %rd274, %rd4;
mov.u64 %rd110, %rd109;
@%p26 bra LBB4_50;
add.s64 %rd87, %rd274, %rd6;
or.b64 %rd191, %rd87, %rd7;
and.b64 %rd192, %rd191, -4294967296;
setp.ne.s64 %p27, %rd192, 0;
@%p27 bra LBB4_41;
bra.uni LBB4_40;
LBB4_41:
div.u64 %rd302, %rd87, %rd7;
bra.uni LBB4_42;
LBB4_40:
cvt.u32.u64 %r47, %rd87;
div.u32 %r48, %r47, %r25;
cvt.u64.u32 %rd302, %r48;
LBB4_42:
mul.lo.s64 %rd193, %rd302, %rd7;
sub.s64 %rd194, %rd87, %rd193;
mul.lo.s64 %rd303, %rd194, %rd11;
mov.u64 %rd304, %rd303;
@%p4 bra LBB4_49;
mov.u32 %r62, 0;
mov.u64 %rd298, %rd92;
mov.u64 %rd304, %rd303;
bra.uni LBB4_44;
LBB4_47:
div.u64 %rd302, %rd94, %rd97;
LBB4_48:
mul.lo.s64 %rd198, %rd302, %rd97;
sub.s64 %rd199, %rd94, %rd198;
ld.param.u64 %rd200, [%rd298+-8];
mul.lo.s64 %rd201, %rd199, %rd200;
add.s64 %rd304, %rd201, %rd304;
ld.param.u64 %rd202, [%rd298];
mul.lo.s64 %rd203, %rd199, %rd202;
add.s64 %rd303, %rd203, %rd303;
add.s64 %rd298, %rd298, 24;
setp.ne.s32 %p31, %r2, %r62;
@%p31 bra LBB4_44;
bra.uni LBB4_49;
LBB4_44:
.pragma "nounroll";
mov.u64 %rd94, %rd302;
ld.param.u64 %rd97, [%rd298+-16];
add.s32 %r62, %r62, 1;
setp.ge.u32 %p29, %r62, %r2;
mov.u64 %rd302, 0;
@%p29 bra LBB4_48;
or.b64 %rd196, %rd94, %rd97;
and.b64 %rd197, %rd196, -4294967296;
setp.ne.s64 %p30, %rd197, 0;
@%p30 bra LBB4_47;
cvt.u32.u64 %r50, %rd97;
cvt.u32.u64 %r51, %rd94;
div.u32 %r52, %r51, %r50;
cvt.u64.u32 %rd302, %r52;
bra.uni LBB4_48;
LBB4_49:
mul.lo.s64 %rd204, %rd274, %rd11;
selp.b64 %rd205, %rd304, %rd204, %p9;
add.s64 %rd109, %rd205, %rd8;
selp.b64 %rd206, %rd303, %rd204, %p8;
add.s64 %rd110, %rd206, %rd9;
add.s64 %rd274, %rd274, %rd3;
LBB4_50:
add.s32 %r54, %r1, -2;
shf.l.wrap.b32 %r53, %r54, %r54, 31;
setp.gt.s32 %p34, %r53, 2;
@%p34 bra LBB4_69;
setp.eq.s32 %p37, %r53, 0;
@%p37 bra LBB4_103;
setp.eq.s32 %p38, %r53, 1;
@%p38 bra LBB4_53;
bra.uni LBB4_119;
LBB4_53:
setp.eq.s64 %p47, %rd35, 0;
mov.u32 %r66, 0;
mov.u32 %r63, %r66;
@%p47 bra LBB4_55;
ld.global.cs.u32 %rd215, [%rd35];
cvt.u32.u64 %r63, %rd215;
LBB4_55:
setp.eq.s64 %p48, %rd60, 0;
mov.u32 %r64, %r66;
@%p48 bra LBB4_57;
ld.global.cs.u32 %rd217, [%rd60];
cvt.u32.u64 %r64, %rd217;
LBB4_57:
setp.eq.s64 %p49, %rd85, 0;
mov.u32 %r65, %r66;
@%p49 bra LBB4_59;
ld.global.cs.u32 %rd219, [%rd85];
cvt.u32.u64 %r65, %rd219;
LBB4_59:
setp.eq.s64 %p50, %rd110, 0;
@%p50 bra LBB4_61;
ld.global.cs.u32 %rd221, [%rd110];
cvt.u32.u64 %r66, %rd221;
LBB4_61:
@%p47 bra LBB4_63;
st.global.u32 [%rd34], %r63;
LBB4_63:
@%p48 bra LBB4_65;
st.global.u32 [%rd59], %r64;
LBB4_65:
@%p49 bra LBB4_67;
st.global.u32 [%rd84], %r65;
LBB4_67:
@%p50 bra LBB4_135;
st.global.u32 [%rd109], %r66;
bra.uni LBB4_135;
LBB4_69:
setp.eq.s32 %p35, %r53, 3;
@%p35 bra LBB4_87;
setp.ne.s32 %p36, %r53, 7;
@%p36 bra LBB4_119;
setp.eq.s64 %p63, %rd35, 0;
mov.u64 %rd314, 0;
mov.u64 %rd308, %rd314;
mov.u64 %rd309, %rd314;
@%p63 bra LBB4_73;
ld.global.cs.v2.u64 {%rd308, %rd309}, [%rd35];
LBB4_73:
setp.eq.s64 %p64, %rd60, 0;
mov.u64 %rd310, %rd314;
mov.u64 %rd311, %rd314;
@%p64 bra LBB4_75;
ld.global.cs.v2.u64 {%rd310, %rd311}, [%rd60];
LBB4_75:
setp.eq.s64 %p65, %rd85, 0;
mov.u64 %rd312, %rd314;
mov.u64 %rd313, %rd314;
@%p65 bra LBB4_77;
ld.global.cs.v2.u64 {%rd312, %rd313}, [%rd85];
LBB4_77:
setp.eq.s64 %p66, %rd110, 0;
mov.u64 %rd315, %rd314;
@%p66 bra LBB4_79;
ld.global.cs.v2.u64 {%rd314, %rd315}, [%rd110];
LBB4_79:
@%p63 bra LBB4_81;
st.global.v2.u64 [%rd34], {%rd308, %rd309};
LBB4_81:
@%p64 bra LBB4_83;
st.global.v2.u64 [%rd59], {%rd310, %rd311};
LBB4_83:
@%p65 bra LBB4_85;
st.global.v2.u64 [%rd84], {%rd312, %rd313};
LBB4_85:
@%p66 bra LBB4_135;
st.global.v2.u64 [%rd109], {%rd314, %rd315};
bra.uni LBB4_135;
LBB4_103:
setp.eq.s64 %p39, %rd35, 0;
mov.u16 %rs25, %rs17;
@%p39 bra LBB4_105;
ld.global.cs.u16 %rd207, [%rd35];
cvt.u16.u64 %rs25, %rd207;
LBB4_105:
setp.eq.s64 %p40, %rd60, 0;
mov.u16 %rs26, %rs17;
@%p40 bra LBB4_107;
ld.global.cs.u16 %rd209, [%rd60];
cvt.u16.u64 %rs26, %rd209;
LBB4_107:
setp.eq.s64 %p41, %rd85, 0;
mov.u16 %rs27, %rs17;
@%p41 bra LBB4_109;
ld.global.cs.u16 %rd211, [%rd85];
cvt.u16.u64 %rs27, %rd211;
LBB4_109:
setp.eq.s64 %p42, %rd110, 0;
mov.u16 %rs28, %rs17;
@%p42 bra LBB4_111;
ld.global.cs.u16 %rd213, [%rd110];
cvt.u16.u64 %rs28, %rd213;
LBB4_111:
@%p39 bra LBB4_113;
st.global.u16 [%rd34], %rs25;
LBB4_113:
@%p40 bra LBB4_115;
st.global.u16 [%rd59], %rs26;
LBB4_115:
@%p41 bra LBB4_117;
st.global.u16 [%rd84], %rs27;
LBB4_117:
@%p42 bra LBB4_135;
st.global.u16 [%rd109], %rs28;
bra.uni LBB4_135;
LBB4_87:
setp.eq.s64 %p55, %rd35, 0;
mov.u64 %rd319, 0;
mov.u64 %rd316, %rd319;
@%p55 bra LBB4_89;
ld.global.cs.u64 %rd316, [%rd35];
LBB4_89:
setp.eq.s64 %p56, %rd60, 0;
mov.u64 %rd317, %rd319;
@%p56 bra LBB4_91;
ld.global.cs.u64 %rd317, [%rd60];
LBB4_91:
setp.eq.s64 %p57, %rd85, 0;
mov.u64 %rd318, %rd319;
@%p57 bra LBB4_93;
ld.global.cs.u64 %rd318, [%rd85];
LBB4_93:
setp.eq.s64 %p58, %rd110, 0;
@%p58 bra LBB4_95;
ld.global.cs.u64 %rd319, [%rd110];
LBB4_95:
@%p55 bra LBB4_97;
st.global.u64 [%rd34], %rd316;
LBB4_97:
@%p56 bra LBB4_99;
st.global.u64 [%rd59], %rd317;
LBB4_99:
@%p57 bra LBB4_101;
st.global.u64 [%rd84], %rd318;
LBB4_101:
@%p58 bra LBB4_135;
st.global.u64 [%rd109], %rd319;
bra.uni LBB4_135;
LBB4_119:
setp.eq.s64 %p71, %rd35, 0;
mov.u16 %rs32, 0;
mov.u16 %rs29, %rs32;
@%p71 bra LBB4_121;
ld.global.cs.u8 %rd255, [%rd35];
cvt.u16.u64 %rs29, %rd255;
LBB4_121:
setp.eq.s64 %p72, %rd60, 0;
mov.u16 %rs30, %rs32;
@%p72 bra LBB4_123;
ld.global.cs.u8 %rd257, [%rd60];
cvt.u16.u64 %rs30, %rd257;
LBB4_123:
setp.eq.s64 %p73, %rd85, 0;
mov.u16 %rs31, %rs32;
@%p73 bra LBB4_125;
ld.global.cs.u8 %rd259, [%rd85];
cvt.u16.u64 %rs31, %rd259;
LBB4_125:
setp.eq.s64 %p74, %rd110, 0;
@%p74 bra LBB4_127;
ld.global.cs.u8 %rd261, [%rd110];
cvt.u16.u64 %rs32, %rd261;
LBB4_127:
@%p71 bra LBB4_129;
st.global.u8 [%rd34], %rs29;
LBB4_129:
@%p72 bra LBB4_131;
st.global.u8 [%rd59], %rs30;
LBB4_131:
@%p73 bra LBB4_133;
st.global.u8 [%rd84], %rs31;
LBB4_133:
@%p74 bra LBB4_135;
st.global.u8 [%rd109], %rs32;
bra.uni LBB4_135;
LBB4_136:
ret;
}
.visible .entry gpuferry_copy_boxes(
.param .align 8 .b8 gpuferry_copy_boxes_param_0[1544]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<82>;
.reg .b16 %rs<33>;
.reg .b32 %r<75>;
.reg .b64 %rd<331>;
ld.param.u32 %r1, [gpuferry_copy_boxes_param_0];
setp.eq.s32 %p1, %r1, 0;
@%p1 bra LBB5_139;
mov.b64 %rd139, gpuferry_copy_boxes_param_0;
mov.u64 %rd1, %rd139;
mov.u32 %r26, %ntid.x;
cvt.u64.u32 %rd2, %r26;
mov.u32 %r27, %nctaid.x;
mul.wide.u32 %rd3, %r26, %r27;
mov.u32 %r29, %ctaid.x;
cvt.u64.u32 %rd140, %r29;
mul.lo.s64 %rd141, %rd2, %rd140;
mov.u32 %r30, %tid.x;
cvt.u64.u32 %rd142, %r30;
add.s64 %rd330, %rd141, %rd142;
add.s64 %rd271, %rd1, 80;
mov.u32 %r66, 0;
mov.u16 %rs17, 0;
bra.uni LBB5_2;
LBB5_138:
cvt.u32.u64 %r65, %rd8;
sub.s64 %rd330, %rd330, %rd9;
add.s32 %r66, %r65, 1;
add.s64 %rd271, %rd271, 128;
setp.lt.u32 %p81, %r66, %r1;
@%p81 bra LBB5_2;
bra.uni LBB5_139;
LBB5_2:
.pragma "nounroll";
cvt.u64.u32 %rd8, %r66;
mul.wide.u32 %rd143, %r66, 128;
add.s64 %rd144, %rd1, %rd143;
ld.param.u64 %rd9, [%rd144+32];
setp.ge.u64 %p2, %rd330, %rd9;
@%p2 bra LBB5_138;
shl.b64 %rd145, %rd8, 7;
add.s64 %rd146, %rd1, %rd145;
ld.param.u64 %rd10, [%rd146+24];
ld.param.u64 %rd11, [%rd146+40];
ld.param.v2.u32 {%r4, %r5}, [%rd146+48];
ld.param.u64 %rd12, [%rd146+8];
ld.param.v2.u32 {%r6, %r7}, [%rd146+56];
ld.param.u64 %rd13, [%rd146+16];
bra.uni LBB5_4;
LBB5_137:
setp.lt.u64 %p80, %rd330, %rd9;
@%p80 bra LBB5_4;
bra.uni LBB5_138;
LBB5_4:
cvt.u64.u32 %rd15, %r4;
setp.ge.u64 %p3, %rd330, %rd9;
mov.u64 %rd109, 0;
mov.u64 %rd37, %rd109;
mov.u64 %rd38, %rd109;
@%p3 bra LBB5_16;
add.s64 %rd16, %rd10, %rd330;
or.b64 %rd148, %rd16, %rd11;
and.b64 %rd149, %rd148, -4294967296;
setp.ne.s64 %p4, %rd149, 0;
@%p4 bra LBB5_7;
bra.uni LBB5_6;
LBB5_7:
div.u64 %rd279, %rd16, %rd11;
bra.uni LBB5_8;
LBB5_6:
cvt.u32.u64 %r31, %rd11;
cvt.u32.u64 %r32, %rd16;
div.u32 %r33, %r32, %r31;
cvt.u64.u32 %rd279, %r33;
LBB5_8:
setp.eq.s32 %p5, %r5, 0;
mul.lo.s64 %rd150, %rd279, %rd11;
sub.s64 %rd151, %rd16, %rd150;
mul.lo.s64 %rd280, %rd151, %rd15;
mov.u64 %rd281, %rd280;
@%p5 bra LBB5_15;
mov.u32 %r67, 0;
mov.u64 %rd275, %rd271;
mov.u64 %rd281, %rd280;
bra.uni LBB5_10;
LBB5_13:
div.u64 %rd279, %rd22, %rd25;
LBB5_14:
mul.lo.s64 %rd155, %rd279, %rd25;
sub.s64 %rd156, %rd22, %rd155;
ld.param.u64 %rd157, [%rd275+-8];
mul.lo.s64 %rd158, %rd156, %rd157;
add.s64 %rd281, %rd158, %rd281;
ld.param.u64 %rd159, [%rd275];
mul.lo.s64 %rd160, %rd156, %rd159;
add.s64 %rd280, %rd160, %rd280;
add.s64 %rd275, %rd275, 24;
setp.ne.s32 %p8, %r5, %r67;
@%p8 bra LBB5_10;
bra.uni LBB5_15;
LBB5_10:
.pragma "nounroll";
mov.u64 %rd22, %rd279;
ld.param.u64 %rd25, [%rd275+-16];
add.s32 %r67, %r67, 1;
setp.ge.u32 %p6, %r67, %r5;
mov.u64 %rd279, 0;
@%p6 bra LBB5_14;
or.b64 %rd153, %rd22, %rd25;
and.b64 %rd154, %rd153, -4294967296;
setp.ne.s64 %p7, %rd154, 0;
@%p7 bra LBB5_13;
cvt.u32.u64 %r35, %rd25;
cvt.u32.u64 %r36, %rd22;
div.u32 %r37, %r36, %r35;
cvt.u64.u32 %rd279, %r37;
bra.uni LBB5_14;
LBB5_15:
setp.eq.s32 %p9, %r7, 0;
setp.eq.s32 %p10, %r6, 0;
mul.lo.s64 %rd161, %rd330, %rd15;
selp.b64 %rd162, %rd281, %rd161, %p10;
add.s64 %rd37, %rd162, %rd12;
selp.b64 %rd163, %rd280, %rd161, %p9;
add.s64 %rd38, %rd163, %rd13;
add.s64 %rd330, %rd330, %rd3;
LBB5_16:
setp.ge.u64 %p11, %rd330, %rd9;
mov.u64 %rd61, %rd109;
mov.u64 %rd62, %rd109;
@%p11 bra LBB5_28;
add.s64 %rd40, %rd330, %rd10;
or.b64 %rd165, %rd40, %rd11;
and.b64 %rd166, %rd165, -4294967296;
setp.ne.s64 %p12, %rd166, 0;
@%p12 bra LBB5_19;
bra.uni LBB5_18;
LBB5_19:
div.u64 %rd290, %rd40, %rd11;
bra.uni LBB5_20;
LBB5_18:
cvt.u32.u64 %r38, %rd11;
cvt.u32.u64 %r39, %rd40;
div.u32 %r40, %r39, %r38;
cvt.u64.u32 %rd290, %r40;
LBB5_20:
setp.eq.s32 %p13, %r5, 0;
mul.lo.s64 %rd167, %rd290, %rd11;
sub.s64 %rd168, %rd40, %rd167;
mul.lo.s64 %rd291, %rd168, %rd15;
mov.u64 %rd292, %rd291;
@%p13 bra LBB5_27;
mov.u32 %r68, 0;
mov.u64 %rd286, %rd271;
mov.u64 %rd292, %rd291;
bra.uni LBB5_22;
LBB5_25:
div.u64 %rd290, %rd46, %rd49;
LBB5_26:
mul.lo.s64 %rd172, %rd290, %rd49;
sub.s64 %rd173, %rd46, %rd172;
ld.param.u64 %rd174, [%rd286+-8];
mul.lo.s64 %rd175, %rd173, %rd174;
add.s64 %rd292, %rd175, %rd292;
ld.param.u64 %rd176, [%rd286];
mul.lo.s64 %rd177, %rd173, %rd176;
add.s64 %rd291, %rd177, %rd291;
add.s64 %rd286, %rd286, 24;
setp.ne.s32 %p16, %r5, %r68;
@%p16 bra LBB5_22;
bra.uni LBB5_27;
LBB5_22:
.pragma "nounroll";
mov.u64 %rd46, %rd290;
ld.param.u64 %rd49, [%rd286+-16];
add.s32 %r68, %r68, 1;
setp.ge.u32 %p14, %r68, %r5;
mov.u64 %rd290, 0;
@%p14 bra LBB5_26;
or.b64 %rd170, %rd46, %rd49;
and.b64 %rd171, %rd170, -4294967296;
setp.ne.s64 %p15, %rd171, 0;
@%p15 bra LBB5_25;
cvt.u32.u64 %r42, %rd49;
cvt.u32.u64 %r43, %rd46;
div.u32 %r44, %r43, %r42;
cvt.u64.u32 %rd290, %r44;
bra.uni LBB5_26;
LBB5_27:
setp.eq.s32 %p17, %r7, 0;
setp.eq.s32 %p18, %r6, 0;
mul.lo.s64 %rd178, %rd330, %rd15;
selp.b64 %rd179, %rd292, %rd178, %p18;
add.s64 %rd61, %rd179, %rd12;
selp.b64 %rd180, %rd291, %rd178, %p17;
add.s64 %rd62, %rd180, %rd13;
add.s64 %rd330, %rd330, %rd3;
LBB5_28:
setp.ge.u64 %p19, %rd330, %rd9;
mov.u64 %rd85, %rd109;
mov.u64 %rd86, %rd109;
@%p19 bra LBB5_40;
add.s64 %rd64, %rd330, %rd10;
or.b64 %rd182, %rd64, %rd11;
and.b64 %rd183, %rd182, -4294967296;
setp.ne.s64 %p20, %rd183, 0;
@%p20 bra LBB5_31;
bra.uni LBB5_30;
LBB5_31:
div.u64 %rd301, %rd64, %rd11;
bra.uni LBB5_32;
LBB5_30:
cvt.u32.u64 %r45, %rd11;
cvt.u32.u64 %r46, %rd64;
div.u32 %r47, %r46, %r45;
cvt.u64.u32 %rd301, %r47;
LBB5_32:
setp.eq.s32 %p21, %r5, 0;
mul.lo.s64 %rd184, %rd301, %rd11;
sub.s64 %rd185, %rd64, %rd184;
mul.lo.s64 %rd302, %rd185, %rd15;
mov.u64 %rd303, %rd302;
@%p21 bra LBB5_39;
mov.u32 %r69, 0;
mov.u64 %rd297, %rd271;
mov.u64 %rd303, %rd302;
bra.uni LBB5_34;
LBB5_37:
div.u64 %rd301, %rd70, %rd73;
LBB5_38:
mul.lo.s64 %rd189, %rd301, %rd73;
sub.s64 %rd190, %rd70, %rd189;
ld.param.u64 %rd191, [%rd297+-8];
mul.lo.s64 %rd192, %rd190, %rd191;
add.s64 %rd303, %rd192, %rd303;
ld.param.u64 %rd193, [%rd297];
mul.lo.s64 %rd194, %rd190, %rd193;
add.s64 %rd302, %rd194, %rd302;
add.s64 %rd297, %rd297, 24;
setp.ne.s32 %p24, %r5, %r69;
@%p24 bra LBB5_34;
bra.uni LBB5_39;
LBB5_34:
.pragma "nounroll";
mov.u64 %rd70, %rd301;
ld.param.u64 %rd73, [%rd297+-16];
add.s32 %r69, %r69, 1;
setp.ge.u32 %p22, %r69, %r5;
mov.u64 %rd301, 0;
@%p22 bra LBB5_38;
or.b64 %rd187, %rd70, %rd73;
and.b64 %rd188, %rd187, -4294967296;
setp.ne.s64 %p23, %rd188, 0;
@%p23 bra LBB5_37;
cvt.u32.u64 %r49, %rd73;
cvt.u32.u64 %r50, %rd70;
div.u32 %r51, %r50, %r49;
cvt.u64.u32 %rd301, %r51;
bra.uni LBB5_38;
LBB5_39:
setp.eq.s32 %p25, %r7, 0;
setp.eq.s32 %p26, %r6, 0;
mul.lo.s64 %rd195, %rd330, %rd15;
selp.b64 %rd196, %rd303, %rd195, %p26;
add.s64 %rd85, %rd196, %rd12;
selp.b64 %rd197, %rd302, %rd195, %p25;
add.s64 %rd86, %rd197, %rd13;
add.s64 %rd330, %rd330, %rd3;
LBB5_40:
setp.ge.u64 %p27, %rd330, %rd9;
mov.u64 %rd110, %rd109;
@%p27 bra LBB5_52;
add.s64 %rd88, %rd330, %rd10;
or.b64 %rd199, %rd88, %rd11;
and.b64 %rd200, %rd199, -4294967296;
setp.ne.s64 %p28, %rd200, 0;
@%p28 bra LBB5_43;
bra.uni LBB5_42;
LBB5_43:
div.u64 %rd312, %rd88, %rd11;
bra.uni LBB5_44;
LBB5_42:
cvt.u32.u64 %r52, %rd11;
cvt.u32.u64 %r53, %rd88;
div.u32 %r54, %r53, %r52;
cvt.u64.u32 %rd312, %r54;
LBB5_44:
setp.eq.s32 %p29, %r5, 0;
mul.lo.s64 %rd201, %rd312, %rd11;
sub.s64 %rd202, %rd88, %rd201;
mul.lo.s64 %rd313, %rd202, %rd15;
mov.u64 %rd314, %rd313;
@%p29 bra LBB5_51;
mov.u32 %r70, 0;
mov.u64 %rd308, %rd271;
mov.u64 %rd314, %rd313;
bra.uni LBB5_46;
LBB5_49:
div.u64 %rd312, %rd94, %rd97;
LBB5_50:
mul.lo.s64 %rd206, %rd312, %rd97;
sub.s64 %rd207, %rd94, %rd206;
ld.param.u64 %rd208, [%rd308+-8];
mul.lo.s64 %rd209, %rd207, %rd208;
add.s64 %rd314, %rd209, %rd314;
ld.param.u64 %rd210, [%rd308];
mul.lo.s64 %rd211, %rd207, %rd210;
add.s64 %rd313, %rd211, %rd313;
add.s64 %rd308, %rd308, 24;
setp.ne.s32 %p32, %r5, %r70;
@%p32 bra LBB5_46;
bra.uni LBB5_51;
LBB5_46:
.pragma "nounroll";
mov.u64 %rd94, %rd312;
ld.param.u64 %rd97, [%rd308+-16];
add.s32 %r70, %r70, 1;
setp.ge.u32 %p30, %r70, %r5;
mov.u64 %rd312, 0;
@%p30 bra LBB5_50;
or.b64 %rd204, %rd94, %rd97;
and.b64 %rd205, %rd204, -4294967296;
setp.ne.s64 %p31, %rd205, 0;
@%p31 bra LBB5_49;
cvt.u32.u64 %r56, %rd97;
cvt.u32.u64 %r57, %rd94;
div.u32 %r58, %r57, %r56;
cvt.u64.u32 %rd312, %r58;
bra.uni LBB5_50;
LBB5_51:
setp.eq.s32 %p33, %r7, 0;
setp.eq.s32 %p34, %r6, 0;
mul.lo.s64 %rd212, %rd330, %rd15;
selp.b64 %rd213, %rd314, %rd212, %p34;
add.s64 %rd109, %rd213, %rd12;
selp.b64 %rd214, %rd313, %rd212, %p33;
add.s64 %rd110, %rd214, %rd13;
add.s64 %rd330, %rd330, %rd3;
LBB5_52:
add.s32 %r60, %r4, -2;
shf.l.wrap.b32 %r59, %r60, %r60, 31;
setp.gt.s32 %p35, %r59, 2;
@%p35 bra LBB5_71;
setp.eq.s32 %p38, %r59, 0;
@%p38 bra LBB5_105;
setp.eq.s32 %p39, %r59, 1;
@%p39 bra LBB5_55;
bra.uni LBB5_121;
LBB5_55:
setp.eq.s64 %p48, %rd38, 0;
mov.u32 %r74, 0;
mov.u32 %r71, %r74;
@%p48 bra LBB5_57;
ld.global.cs.u32 %rd223, [%rd38];
cvt.u32.u64 %r71, %rd223;
LBB5_57:
setp.eq.s64 %p49, %rd62, 0;
mov.u32 %r72, %r74;
@%p49 bra LBB5_59;
ld.global.cs.u32 %rd225, [%rd62];
cvt.u32.u64 %r72, %rd225;
LBB5_59:
setp.eq.s64 %p50, %rd86, 0;
mov.u32 %r73, %r74;
@%p50 bra LBB5_61;
ld.global.cs.u32 %rd227, [%rd86];
cvt.u32.u64 %r73, %rd227;
LBB5_61:
setp.eq.s64 %p51, %rd110, 0;
@%p51 bra LBB5_63;
ld.global.cs.u32 %rd229, [%rd110];
cvt.u32.u64 %r74, %rd229;
LBB5_63:
@%p48 bra LBB5_65;
st.global.u32 [%rd37], %r71;
LBB5_65:
@%p49 bra LBB5_67;
st.global.u32 [%rd61], %r72;
LBB5_67:
@%p50 bra LBB5_69;
st.global.u32 [%rd85], %r73;
LBB5_69:
@%p51 bra LBB5_137;
st.global.u32 [%rd109], %r74;
bra.uni LBB5_137;
LBB5_71:
setp.eq.s32 %p36, %r59, 3;
@%p36 bra LBB5_89;
setp.ne.s32 %p37, %r59, 7;
@%p37 bra LBB5_121;
setp.eq.s64 %p64, %rd38, 0;
mov.u64 %rd324, 0;
mov.u64 %rd318, %rd324;
mov.u64 %rd319, %rd324;
@%p64 bra LBB5_75;
ld.global.cs.v2.u64 {%rd318, %rd319}, [%rd38];
LBB5_75:
setp.eq.s64 %p65, %rd62, 0;
mov.u64 %rd320, %rd324;
mov.u64 %rd321, %rd324;
@%p65 bra LBB5_77;
ld.global.cs.v2.u64 {%rd320, %rd321}, [%rd62];
LBB5_77:
setp.eq.s64 %p66, %rd86, 0;
mov.u64 %rd322, %rd324;
mov.u64 %rd323, %rd324;
@%p66 bra LBB5_79;
ld.global.cs.v2.u64 {%rd322, %rd323}, [%rd86];
LBB5_79:
setp.eq.s64 %p67, %rd110, 0;
mov.u64 %rd325, %rd324;
@%p67 bra LBB5_81;
ld.global.cs.v2.u64 {%rd324, %rd325}, [%rd110];
LBB5_81:
@%p64 bra LBB5_83;
st.global.v2.u64 [%rd37], {%rd318, %rd319};
LBB5_83:
@%p65 bra LBB5_85;
st.global.v2.u64 [%rd61], {%rd320, %rd321};
LBB5_85:
@%p66 bra LBB5_87;
st.global.v2.u64 [%rd85], {%rd322, %rd323};
LBB5_87:
@%p67 bra LBB5_137;
st.global.v2.u64 [%rd109], {%rd324, %rd325};
bra.uni LBB5_137;
LBB5_105:
setp.eq.s64 %p40, %rd38, 0;
mov.u16 %rs25, %rs17;
@%p40 bra LBB5_107;
ld.global.cs.u16 %rd215, [%rd38];
cvt.u16.u64 %rs25, %rd215;
LBB5_107:
setp.eq.s64 %p41, %rd62, 0;
mov.u16 %rs26, %rs17;
@%p41 bra LBB5_109;
ld.global.cs.u16 %rd217, [%rd62];
cvt.u16.u64 %rs26, %rd217;
LBB5_109:
setp.eq.s64 %p42, %rd86, 0;
mov.u16 %rs27, %rs17;
@%p42 bra LBB5_111;
ld.global.cs.u16 %rd219, [%rd86];
cvt.u16.u64 %rs27, %rd219;
LBB5_111:
setp.eq.s64 %p43, %rd110, 0;
mov.u16 %rs28, %rs17;
@%p43 bra LBB5_113;
ld.global.cs.u16 %rd221, [%rd110];
cvt.u16.u64 %rs28, %rd221;
LBB5_113:
@%p40 bra LBB5_115;
st.global.u16 [%rd37], %rs25;
LBB5_115:
@%p41 bra LBB5_117;
st.global.u16 [%rd61], %rs26;
LBB5_117:
@%p42 bra LBB5_119;
st.global.u16 [%rd85], %rs27;
LBB5_119:
@%p43 bra LBB5_137;
st.global.u16 [%rd109], %rs28;
bra.uni LBB5_137;
LBB5_89:
setp.eq.s64 %p56, %rd38, 0;
mov.u64 %rd329, 0;
mov.u64 %rd326, %rd329;
@%p56 bra LBB5_91;
ld.global.cs.u64 %rd326, [%rd38];
LBB5_91:
setp.eq.s64 %p57, %rd62, 0;
mov.u64 %rd327, %rd329;
@%p57 bra LBB5_93;
ld.global.cs.u64 %rd327, [%rd62];
LBB5_93:
setp.eq.s64 %p58, %rd86, 0;
mov.u64 %rd328, %rd329;
@%p58 bra LBB5_95;
ld.global.cs.u64 %rd328, [%rd86];
LBB5_95:
setp.eq.s64 %p59, %rd110, 0;
@%p59 bra LBB5_97;
ld.global.cs.u64 %rd329, [%rd110];
LBB5_97:
@%p56 bra LBB5_99;
st.global.u64 [%rd37], %rd326;
LBB5_99:
@%p57 bra LBB5_101;
st.global.u64 [%rd61], %rd327;
LBB5_101:
@%p58 bra LBB5_103;
st.global.u64 [%rd85], %rd328;
LBB5_103:
@%p59 bra LBB5_137;
st.global.u64 [%rd109], %rd329;
bra.uni LBB5_137;
LBB5_121:
setp.eq.s64 %p72, %rd38, 0;
mov.u16 %rs32, 0;
mov.u16 %rs29, %rs32;
@%p72 bra LBB5_123;
ld.global.cs.u8 %rd263, [%rd38];
cvt.u16.u64 %rs29, %rd263;
LBB5_123:
setp.eq.s64 %p73, %rd62, 0;
mov.u16 %rs30, %rs32;
@%p73 bra LBB5_125;
ld.global.cs.u8 %rd265, [%rd62];
cvt.u16.u64 %rs30, %rd265;
LBB5_125:
setp.eq.s64 %p74, %rd86, 0;
mov.u16 %rs31, %rs32;
@%p74 bra LBB5_127;
ld.global.cs.u8 %rd267, [%rd86];
cvt.u16.u64 %rs31, %rd267;
LBB5_127:
setp.eq.s64 %p75, %rd110, 0;
@%p75 bra LBB5_129;
ld.global.cs.u8 %rd269, [%rd110];
cvt.u16.u64 %rs32, %rd269;
LBB5_129:
@%p72 bra LBB5_131;
st.global.u8 [%rd37], %rs29;
LBB5_131:
@%p73 bra LBB5_133;
st.global.u8 [%rd61], %rs30;
LBB5_133:
@%p74 bra LBB5_135;
st.global.u8 [%rd85], %rs31;
LBB5_135:
@%p75 bra LBB5_137;
st.global.u8 [%rd109], %rs32;
bra.uni LBB5_137;
LBB5_139:
ret;
}
.visible .entry gpuferry_permute(
.param .align 8 .b8 gpuferry_permute_param_0[344]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<217>;
.reg .b16 %rs<105>;
.reg .b32 %r<762>;
.reg .b64 %rd<924>;
mov.u32 %r732, %ctaid.x;
ld.param.u32 %r228, [gpuferry_permute_param_0+128];
setp.ge.u32 %p1, %r732, %r228;
@%p1 bra LBB6_331;
mov.b64 %rd209, gpuferry_permute_param_0;
mov.u64 %rd1, %rd209;
mov.u32 %r2, %nctaid.x;
mov.u32 %r3, %tid.x;
add.s64 %rd9, %rd1, 216;
mov.u32 %r229, 0;
mov.u16 %rs73, 0;
bra.uni LBB6_2;
LBB6_330:
bar.sync 0;
add.s32 %r732, %r732, %r2;
ld.param.u32 %r731, [%rd1+128];
setp.lt.u32 %p216, %r732, %r731;
@%p216 bra LBB6_2;
bra.uni LBB6_331;
LBB6_2:
ld.param.u32 %r5, [%rd1+148];
setp.lt.u32 %p2, %r5, 2;
ld.param.u32 %r6, [%rd1+152];
mov.u32 %r733, %r229;
@%p2 bra LBB6_4;
div.u32 %r733, %r732, %r6;
LBB6_4:
setp.lt.u32 %p4, %r5, 3;
ld.param.u32 %r10, [%rd1+176];
mov.u32 %r736, %r229;
@%p4 bra LBB6_6;
div.u32 %r736, %r733, %r10;
LBB6_6:
mul.lo.s32 %r231, %r733, %r6;
sub.s32 %r232, %r732, %r231;
cvt.u64.u32 %rd210, %r232;
ld.param.u32 %r233, [%rd1+32];
cvt.u64.u32 %rd216, %r233;
mul.wide.u32 %rd217, %r233, %r232;
ld.param.u64 %rd3, [%rd1];
ld.param.u64 %rd4, [%rd1+64];
ld.param.u64 %rd211, [%rd1+168];
mul.lo.s64 %rd212, %rd211, %rd210;
add.s64 %rd5, %rd212, %rd3;
ld.param.u64 %rd213, [%rd1+160];
mul.lo.s64 %rd214, %rd213, %rd210;
add.s64 %rd6, %rd214, %rd4;
ld.param.u64 %rd215, [%rd1+8];
sub.s64 %rd218, %rd215, %rd217;
setp.lt.u64 %p3, %rd218, %rd216;
cvt.u32.u64 %r234, %rd218;
selp.b32 %r9, %r234, %r233, %p3;
mul.lo.s32 %r235, %r736, %r10;
sub.s32 %r236, %r733, %r235;
cvt.u64.u32 %rd219, %r236;
ld.param.u64 %rd220, [%rd1+192];
mul.lo.s64 %rd221, %rd220, %rd219;
add.s64 %rd10, %rd5, %rd221;
ld.param.u64 %rd222, [%rd1+184];
mul.lo.s64 %rd223, %rd222, %rd219;
add.s64 %rd11, %rd6, %rd223;
ld.param.u64 %rd224, [%rd1+72];
ld.param.u32 %r237, [%rd1+96];
cvt.u64.u32 %rd225, %r237;
mul.wide.u32 %rd226, %r237, %r236;
sub.s64 %rd227, %rd224, %rd226;
setp.lt.u64 %p6, %rd227, %rd225;
cvt.u32.u64 %r238, %rd227;
selp.b32 %r13, %r238, %r237, %p6;
@%p4 bra LBB6_11;
mov.u32 %r735, 2;
mov.u64 %rd905, %rd9;
bra.uni LBB6_8;
LBB6_10:
mul.lo.s32 %r241, %r737, %r23;
sub.s32 %r242, %r736, %r241;
cvt.u64.u32 %rd228, %r242;
ld.param.u64 %rd229, [%rd905];
mul.lo.s64 %rd230, %rd229, %rd228;
add.s64 %rd10, %rd230, %rd10;
ld.param.u64 %rd231, [%rd905+-8];
mul.lo.s64 %rd232, %rd231, %rd228;
add.s64 %rd11, %rd232, %rd11;
add.s64 %rd905, %rd905, 24;
setp.eq.s32 %p8, %r5, %r735;
mov.u32 %r736, %r737;
@%p8 bra LBB6_11;
LBB6_8:
.pragma "nounroll";
add.s32 %r735, %r735, 1;
setp.ge.u32 %p7, %r735, %r5;
ld.param.u32 %r23, [%rd905+-16];
mov.u32 %r737, 0;
@%p7 bra LBB6_10;
div.u32 %r737, %r736, %r23;
bra.uni LBB6_10;
LBB6_11:
ld.param.u32 %r243, [%rd1+36];
setp.eq.s32 %p9, %r243, 0;
selp.b32 %r244, 1, %r13, %p9;
mul.lo.s32 %r14, %r244, %r9;
selp.b32 %r15, %r13, 1, %p9;
ld.param.u32 %r245, [%rd1+100];
setp.eq.s32 %p10, %r245, 0;
selp.b32 %r16, %r9, 1, %p10;
selp.b32 %r246, 1, %r9, %p10;
mul.lo.s32 %r17, %r246, %r13;
ld.param.v2.u32 {%r18, %r19}, [%rd1+136];
setp.gt.s32 %p11, %r18, 3;
@%p11 bra LBB6_63;
setp.eq.s32 %p14, %r18, 1;
@%p14 bra LBB6_113;
setp.eq.s32 %p15, %r18, 2;
@%p15 bra LBB6_14;
bra.uni LBB6_306;
LBB6_14:
setp.eq.s32 %p76, %r19, %r18;
@%p76 bra LBB6_210;
bra.uni LBB6_15;
LBB6_210:
ld.param.v2.u32 {%r434, %r435}, [%rd1+40];
shr.u32 %r133, %r3, %r434;
shl.b32 %r436, %r133, %r434;
sub.s32 %r437, %r3, %r436;
ld.param.u32 %r438, [%rd1+56];
setp.eq.s32 %p107, %r435, 0;
sub.s32 %r439, %r14, %r437;
sub.s32 %r440, %r15, %r133;
selp.b32 %r441, %r440, %r439, %p107;
setp.gt.u32 %p108, %r15, %r133;
setp.gt.u32 %p109, %r14, %r437;
add.s32 %r442, %r441, -1;
ld.param.v2.u32 {%r134, %r135}, [%rd1+48];
shr.u32 %r443, %r442, %r134;
add.s32 %r444, %r443, 1;
selp.b32 %r445, %r444, 0, %p109;
selp.b32 %r136, %r445, 0, %p108;
ld.param.u64 %rd504, [%rd1+16];
ld.param.u64 %rd505, [%rd1+24];
cvt.u64.u32 %rd507, %r133;
mul.lo.s64 %rd508, %rd504, %rd507;
add.s64 %rd509, %rd508, %rd10;
cvt.u64.u32 %rd510, %r437;
mul.lo.s64 %rd511, %rd505, %rd510;
add.s64 %rd513, %rd509, %rd511;
setp.eq.s32 %p110, %r136, 0;
mov.u16 %rs104, 0;
mov.u16 %rs97, %rs104;
@%p110 bra LBB6_212;
ld.global.cs.u16 %rd512, [%rd513];
cvt.u16.u64 %rs97, %rd512;
LBB6_212:
selp.b64 %rd506, %rd504, %rd505, %p107;
shl.b64 %rd83, %rd506, %r134;
setp.lt.u32 %p111, %r136, 2;
add.s64 %rd515, %rd513, %rd83;
mov.u16 %rs98, %rs104;
@%p111 bra LBB6_214;
ld.global.cs.u16 %rd514, [%rd515];
cvt.u16.u64 %rs98, %rd514;
LBB6_214:
setp.lt.u32 %p112, %r136, 3;
add.s64 %rd517, %rd515, %rd83;
mov.u16 %rs99, %rs104;
@%p112 bra LBB6_216;
ld.global.cs.u16 %rd516, [%rd517];
cvt.u16.u64 %rs99, %rd516;
LBB6_216:
setp.lt.u32 %p113, %r136, 4;
add.s64 %rd519, %rd517, %rd83;
mov.u16 %rs100, %rs104;
@%p113 bra LBB6_218;
ld.global.cs.u16 %rd518, [%rd519];
cvt.u16.u64 %rs100, %rd518;
LBB6_218:
setp.lt.u32 %p114, %r136, 5;
add.s64 %rd521, %rd519, %rd83;
mov.u16 %rs101, %rs104;
@%p114 bra LBB6_220;
ld.global.cs.u16 %rd520, [%rd521];
cvt.u16.u64 %rs101, %rd520;
LBB6_220:
setp.lt.u32 %p115, %r136, 6;
add.s64 %rd523, %rd521, %rd83;
mov.u16 %rs102, %rs104;
@%p115 bra LBB6_222;
ld.global.cs.u16 %rd522, [%rd523];
cvt.u16.u64 %rs102, %rd522;
LBB6_222:
setp.lt.u32 %p116, %r136, 7;
add.s64 %rd525, %rd523, %rd83;
mov.u16 %rs103, %rs104;
@%p116 bra LBB6_224;
ld.global.cs.u16 %rd524, [%rd525];
cvt.u16.u64 %rs103, %rd524;
LBB6_224:
setp.lt.u32 %p117, %r136, 8;
@%p117 bra LBB6_226;
add.s64 %rd527, %rd525, %rd83;
ld.global.cs.u16 %rd526, [%rd527];
cvt.u16.u64 %rs104, %rd526;
LBB6_226:
mul.lo.s32 %r138, %r437, %r438;
mad.lo.s32 %r139, %r135, %r133, %r138;
mov.u64 %rd529, gpuferry_shared;
@%p110 bra LBB6_228;
cvt.u64.u32 %rd528, %r139;
add.s64 %rd92, %rd529, %rd528;
st.shared.u16 [%rd92], %rs97;
LBB6_228:
selp.b32 %r137, %r135, %r438, %p107;
shl.b32 %r140, %r137, %r134;
add.s32 %r141, %r139, %r140;
@%p111 bra LBB6_230;
cvt.u64.u32 %rd530, %r141;
add.s64 %rd93, %rd529, %rd530;
st.shared.u16 [%rd93], %rs98;
LBB6_230:
add.s32 %r142, %r141, %r140;
@%p112 bra LBB6_232;
cvt.u64.u32 %rd532, %r142;
add.s64 %rd94, %rd529, %rd532;
st.shared.u16 [%rd94], %rs99;
LBB6_232:
add.s32 %r143, %r142, %r140;
@%p113 bra LBB6_234;
cvt.u64.u32 %rd534, %r143;
add.s64 %rd95, %rd529, %rd534;
st.shared.u16 [%rd95], %rs100;
LBB6_234:
add.s32 %r144, %r143, %r140;
@%p114 bra LBB6_236;
cvt.u64.u32 %rd536, %r144;
add.s64 %rd96, %rd529, %rd536;
st.shared.u16 [%rd96], %rs101;
LBB6_236:
add.s32 %r145, %r144, %r140;
@%p115 bra LBB6_238;
cvt.u64.u32 %rd538, %r145;
add.s64 %rd97, %rd529, %rd538;
st.shared.u16 [%rd97], %rs102;
LBB6_238:
add.s32 %r146, %r145, %r140;
@%p116 bra LBB6_240;
cvt.u64.u32 %rd540, %r146;
add.s64 %rd98, %rd529, %rd540;
st.shared.u16 [%rd98], %rs103;
LBB6_240:
@%p117 bra LBB6_242;
add.s32 %r446, %r146, %r140;
cvt.u64.u32 %rd542, %r446;
add.s64 %rd99, %rd529, %rd542;
st.shared.u16 [%rd99], %rs104;
LBB6_242:
bar.sync 0;
ld.param.v2.u32 {%r447, %r448}, [%rd1+104];
shr.u32 %r449, %r3, %r447;
shl.b32 %r450, %r449, %r447;
sub.s32 %r451, %r3, %r450;
ld.param.u32 %r452, [%rd1+120];
setp.eq.s32 %p126, %r448, 0;
sub.s32 %r453, %r17, %r451;
sub.s32 %r454, %r16, %r449;
selp.b32 %r455, %r454, %r453, %p126;
setp.gt.u32 %p127, %r16, %r449;
setp.gt.u32 %p128, %r17, %r451;
add.s32 %r456, %r455, -1;
ld.param.v2.u32 {%r457, %r458}, [%rd1+112];
shr.u32 %r459, %r456, %r457;
add.s32 %r460, %r459, 1;
selp.b32 %r461, %r460, 0, %p128;
selp.b32 %r147, %r461, 0, %p127;
ld.param.u64 %rd544, [%rd1+80];
ld.param.u64 %rd545, [%rd1+88];
mul.lo.s32 %r463, %r451, %r452;
mad.lo.s32 %r148, %r458, %r449, %r463;
cvt.u64.u32 %rd547, %r449;
mul.lo.s64 %rd548, %rd544, %rd547;
add.s64 %rd549, %rd548, %rd11;
cvt.u64.u32 %rd550, %r451;
mul.lo.s64 %rd551, %rd545, %rd550;
add.s64 %rd101, %rd549, %rd551;
setp.eq.s32 %p129, %r147, 0;
@%p129 bra LBB6_244;
cvt.u64.u32 %rd552, %r148;
add.s64 %rd102, %rd529, %rd552;
ld.shared.u16 %rs57, [%rd102];
st.global.u16 [%rd101], %rs57;
LBB6_244:
selp.b64 %rd546, %rd544, %rd545, %p126;
selp.b32 %r462, %r458, %r452, %p126;
shl.b64 %rd100, %rd546, %r457;
shl.b32 %r149, %r462, %r457;
setp.lt.u32 %p130, %r147, 2;
add.s64 %rd103, %rd101, %rd100;
add.s32 %r150, %r148, %r149;
@%p130 bra LBB6_246;
cvt.u64.u32 %rd554, %r150;
add.s64 %rd104, %rd529, %rd554;
ld.shared.u16 %rs58, [%rd104];
st.global.u16 [%rd103], %rs58;
LBB6_246:
setp.lt.u32 %p131, %r147, 3;
add.s32 %r151, %r150, %r149;
add.s64 %rd106, %rd103, %rd100;
@%p131 bra LBB6_248;
cvt.u64.u32 %rd556, %r151;
add.s64 %rd105, %rd529, %rd556;
ld.shared.u16 %rs59, [%rd105];
st.global.u16 [%rd106], %rs59;
LBB6_248:
setp.lt.u32 %p132, %r147, 4;
@%p132 bra LBB6_250;
add.s32 %r464, %r151, %r149;
cvt.u64.u32 %rd558, %r464;
add.s64 %rd560, %rd529, %rd558;
ld.shared.u16 %rs60, [%rd560];
add.s64 %rd561, %rd106, %rd100;
st.global.u16 [%rd561], %rs60;
LBB6_250:
setp.lt.u32 %p133, %r147, 5;
shl.b32 %r152, %r149, 1;
add.s32 %r153, %r151, %r152;
shl.b64 %rd108, %rd100, 1;
add.s64 %rd109, %rd106, %rd108;
@%p133 bra LBB6_252;
cvt.u64.u32 %rd562, %r153;
add.s64 %rd107, %rd529, %rd562;
ld.shared.u16 %rs61, [%rd107];
st.global.u16 [%rd109], %rs61;
LBB6_252:
setp.lt.u32 %p134, %r147, 6;
@%p134 bra LBB6_254;
add.s32 %r465, %r153, %r149;
cvt.u64.u32 %rd564, %r465;
add.s64 %rd566, %rd529, %rd564;
ld.shared.u16 %rs62, [%rd566];
add.s64 %rd567, %rd109, %rd100;
st.global.u16 [%rd567], %rs62;
LBB6_254:
setp.lt.u32 %p135, %r147, 7;
@%p135 bra LBB6_256;
add.s32 %r466, %r153, %r152;
cvt.u64.u32 %rd568, %r466;
add.s64 %rd570, %rd529, %rd568;
ld.shared.u16 %rs63, [%rd570];
add.s64 %rd571, %rd109, %rd108;
st.global.u16 [%rd571], %rs63;
LBB6_256:
setp.lt.u32 %p136, %r147, 8;
@%p136 bra LBB6_330;
mad.lo.s32 %r467, %r149, 3, %r153;
cvt.u64.u32 %rd572, %r467;
add.s64 %rd574, %rd529, %rd572;
ld.shared.u16 %rs64, [%rd574];
mul.lo.s64 %rd575, %rd100, 3;
add.s64 %rd576, %rd109, %rd575;
st.global.u16 [%rd576], %rs64;
bra.uni LBB6_330;
LBB6_63:
setp.eq.s32 %p12, %r18, 4;
@%p12 bra LBB6_258;
setp.eq.s32 %p13, %r18, 8;
@%p13 bra LBB6_65;
bra.uni LBB6_306;
LBB6_65:
ld.param.v2.u32 {%r247, %r248}, [%rd1+40];
shr.u32 %r191, %r3, %r247;
shl.b32 %r249, %r191, %r247;
sub.s32 %r250, %r3, %r249;
ld.param.u32 %r251, [%rd1+56];
setp.eq.s32 %p16, %r248, 0;
sub.s32 %r252, %r14, %r250;
sub.s32 %r253, %r15, %r191;
selp.b32 %r254, %r253, %r252, %p16;
setp.gt.u32 %p17, %r15, %r191;
setp.gt.u32 %p18, %r14, %r250;
add.s32 %r255, %r254, -1;
ld.param.v2.u32 {%r192, %r193}, [%rd1+48];
shr.u32 %r256, %r255, %r192;
add.s32 %r257, %r256, 1;
selp.b32 %r258, %r257, 0, %p18;
selp.b32 %r194, %r258, 0, %p17;
ld.param.u64 %rd234, [%rd1+16];
ld.param.u64 %rd235, [%rd1+24];
cvt.u64.u32 %rd237, %r191;
mul.lo.s64 %rd238, %rd234, %rd237;
add.s64 %rd239, %rd238, %rd10;
cvt.u64.u32 %rd240, %r250;
mul.lo.s64 %rd241, %rd235, %rd240;
add.s64 %rd243, %rd239, %rd241;
setp.eq.s32 %p19, %r194, 0;
mov.u64 %rd915, 0;
mov.u64 %rd908, %rd915;
@%p19 bra LBB6_67;
ld.global.cs.u64 %rd908, [%rd243];
LBB6_67:
selp.b64 %rd236, %rd234, %rd235, %p16;
shl.b64 %rd137, %rd236, %r192;
setp.lt.u32 %p20, %r194, 2;
add.s64 %rd246, %rd243, %rd137;
mov.u64 %rd909, %rd915;
@%p20 bra LBB6_69;
ld.global.cs.u64 %rd909, [%rd246];
LBB6_69:
setp.lt.u32 %p21, %r194, 3;
add.s64 %rd249, %rd246, %rd137;
mov.u64 %rd910, %rd915;
@%p21 bra LBB6_71;
ld.global.cs.u64 %rd910, [%rd249];
LBB6_71:
setp.lt.u32 %p22, %r194, 4;
add.s64 %rd252, %rd249, %rd137;
mov.u64 %rd911, %rd915;
@%p22 bra LBB6_73;
ld.global.cs.u64 %rd911, [%rd252];
LBB6_73:
setp.lt.u32 %p23, %r194, 5;
add.s64 %rd255, %rd252, %rd137;
mov.u64 %rd912, %rd915;
@%p23 bra LBB6_75;
ld.global.cs.u64 %rd912, [%rd255];
LBB6_75:
setp.lt.u32 %p24, %r194, 6;
add.s64 %rd258, %rd255, %rd137;
mov.u64 %rd913, %rd915;
@%p24 bra LBB6_77;
ld.global.cs.u64 %rd913, [%rd258];
LBB6_77:
setp.lt.u32 %p25, %r194, 7;
add.s64 %rd261, %rd258, %rd137;
mov.u64 %rd914, %rd915;
@%p25 bra LBB6_79;
ld.global.cs.u64 %rd914, [%rd261];
LBB6_79:
setp.lt.u32 %p26, %r194, 8;
@%p26 bra LBB6_81;
add.s64 %rd264, %rd261, %rd137;
ld.global.cs.u64 %rd915, [%rd264];
LBB6_81:
mul.lo.s32 %r196, %r250, %r251;
mad.lo.s32 %r197, %r193, %r191, %r196;
mov.u64 %rd266, gpuferry_shared;
@%p19 bra LBB6_83;
cvt.u64.u32 %rd265, %r197;
add.s64 %rd162, %rd266, %rd265;
st.shared.u64 [%rd162], %rd908;
LBB6_83:
selp.b32 %r195, %r193, %r251, %p16;
shl.b32 %r198, %r195, %r192;
add.s32 %r199, %r197, %r198;
@%p20 bra LBB6_85;
cvt.u64.u32 %rd267, %r199;
add.s64 %rd163, %rd266, %rd267;
st.shared.u64 [%rd163], %rd909;
LBB6_85:
add.s32 %r200, %r199, %r198;
@%p21 bra LBB6_87;
cvt.u64.u32 %rd269, %r200;
add.s64 %rd164, %rd266, %rd269;
st.shared.u64 [%rd164], %rd910;
LBB6_87:
add.s32 %r201, %r200, %r198;
@%p22 bra LBB6_89;
cvt.u64.u32 %rd271, %r201;
add.s64 %rd165, %rd266, %rd271;
st.shared.u64 [%rd165], %rd911;
LBB6_89:
add.s32 %r202, %r201, %r198;
@%p23 bra LBB6_91;
cvt.u64.u32 %rd273, %r202;
add.s64 %rd166, %rd266, %rd273;
st.shared.u64 [%rd166], %rd912;
LBB6_91:
add.s32 %r203, %r202, %r198;
@%p24 bra LBB6_93;
cvt.u64.u32 %rd275, %r203;
add.s64 %rd167, %rd266, %rd275;
st.shared.u64 [%rd167], %rd913;
LBB6_93:
add.s32 %r204, %r203, %r198;
@%p25 bra LBB6_95;
cvt.u64.u32 %rd277, %r204;
add.s64 %rd168, %rd266, %rd277;
st.shared.u64 [%rd168], %rd914;
LBB6_95:
@%p26 bra LBB6_97;
add.s32 %r259, %r204, %r198;
cvt.u64.u32 %rd279, %r259;
add.s64 %rd169, %rd266, %rd279;
st.shared.u64 [%rd169], %rd915;
LBB6_97:
bar.sync 0;
ld.param.v2.u32 {%r260, %r261}, [%rd1+104];
shr.u32 %r262, %r3, %r260;
shl.b32 %r263, %r262, %r260;
sub.s32 %r264, %r3, %r263;
ld.param.u32 %r265, [%rd1+120];
setp.eq.s32 %p35, %r261, 0;
sub.s32 %r266, %r17, %r264;
sub.s32 %r267, %r16, %r262;
selp.b32 %r268, %r267, %r266, %p35;
setp.gt.u32 %p36, %r16, %r262;
setp.gt.u32 %p37, %r17, %r264;
add.s32 %r269, %r268, -1;
ld.param.v2.u32 {%r270, %r271}, [%rd1+112];
shr.u32 %r272, %r269, %r270;
add.s32 %r273, %r272, 1;
selp.b32 %r274, %r273, 0, %p37;
selp.b32 %r205, %r274, 0, %p36;
ld.param.u64 %rd281, [%rd1+80];
ld.param.u64 %rd282, [%rd1+88];
mul.lo.s32 %r276, %r264, %r265;
mad.lo.s32 %r206, %r271, %r262, %r276;
cvt.u64.u32 %rd284, %r262;
mul.lo.s64 %rd285, %rd281, %rd284;
add.s64 %rd286, %rd285, %rd11;
cvt.u64.u32 %rd287, %r264;
mul.lo.s64 %rd288, %rd282, %rd287;
add.s64 %rd171, %rd286, %rd288;
setp.eq.s32 %p38, %r205, 0;
@%p38 bra LBB6_99;
cvt.u64.u32 %rd289, %r206;
add.s64 %rd172, %rd266, %rd289;
ld.shared.u64 %rd291, [%rd172];
st.global.u64 [%rd171], %rd291;
LBB6_99:
selp.b64 %rd283, %rd281, %rd282, %p35;
selp.b32 %r275, %r271, %r265, %p35;
shl.b64 %rd170, %rd283, %r270;
shl.b32 %r207, %r275, %r270;
setp.lt.u32 %p39, %r205, 2;
add.s64 %rd173, %rd171, %rd170;
add.s32 %r208, %r206, %r207;
@%p39 bra LBB6_101;
cvt.u64.u32 %rd292, %r208;
add.s64 %rd174, %rd266, %rd292;
ld.shared.u64 %rd294, [%rd174];
st.global.u64 [%rd173], %rd294;
LBB6_101:
setp.lt.u32 %p40, %r205, 3;
add.s32 %r209, %r208, %r207;
add.s64 %rd176, %rd173, %rd170;
@%p40 bra LBB6_103;
cvt.u64.u32 %rd295, %r209;
add.s64 %rd175, %rd266, %rd295;
ld.shared.u64 %rd297, [%rd175];
st.global.u64 [%rd176], %rd297;
LBB6_103:
setp.lt.u32 %p41, %r205, 4;
@%p41 bra LBB6_105;
add.s32 %r277, %r209, %r207;
cvt.u64.u32 %rd298, %r277;
add.s64 %rd300, %rd266, %rd298;
ld.shared.u64 %rd301, [%rd300];
add.s64 %rd302, %rd176, %rd170;
st.global.u64 [%rd302], %rd301;
LBB6_105:
setp.lt.u32 %p42, %r205, 5;
shl.b32 %r210, %r207, 1;
add.s32 %r211, %r209, %r210;
shl.b64 %rd178, %rd170, 1;
add.s64 %rd179, %rd176, %rd178;
@%p42 bra LBB6_107;
cvt.u64.u32 %rd303, %r211;
add.s64 %rd177, %rd266, %rd303;
ld.shared.u64 %rd305, [%rd177];
st.global.u64 [%rd179], %rd305;
LBB6_107:
setp.lt.u32 %p43, %r205, 6;
@%p43 bra LBB6_109;
add.s32 %r278, %r211, %r207;
cvt.u64.u32 %rd306, %r278;
add.s64 %rd308, %rd266, %rd306;
ld.shared.u64 %rd309, [%rd308];
add.s64 %rd310, %rd179, %rd170;
st.global.u64 [%rd310], %rd309;
LBB6_109:
setp.lt.u32 %p44, %r205, 7;
@%p44 bra LBB6_111;
add.s32 %r279, %r211, %r210;
cvt.u64.u32 %rd311, %r279;
add.s64 %rd313, %rd266, %rd311;
ld.shared.u64 %rd314, [%rd313];
add.s64 %rd315, %rd179, %rd178;
st.global.u64 [%rd315], %rd314;
LBB6_111:
setp.lt.u32 %p45, %r205, 8;
@%p45 bra LBB6_330;
mad.lo.s32 %r280, %r207, 3, %r211;
cvt.u64.u32 %rd316, %r280;
add.s64 %rd318, %rd266, %rd316;
ld.shared.u64 %rd319, [%rd318];
mul.lo.s64 %rd320, %rd170, 3;
add.s64 %rd321, %rd179, %rd320;
st.global.u64 [%rd321], %rd319;
bra.uni LBB6_330;
LBB6_113:
setp.eq.s32 %p137, %r19, %r18;
@%p137 bra LBB6_162;
bra.uni LBB6_114;
LBB6_162:
ld.param.v2.u32 {%r666, %r667}, [%rd1+40];
shr.u32 %r69, %r3, %r666;
shl.b32 %r668, %r69, %r666;
sub.s32 %r669, %r3, %r668;
ld.param.u32 %r670, [%rd1+56];
setp.eq.s32 %p168, %r667, 0;
sub.s32 %r671, %r14, %r669;
sub.s32 %r672, %r15, %r69;
selp.b32 %r673, %r672, %r671, %p168;
setp.gt.u32 %p169, %r15, %r69;
setp.gt.u32 %p170, %r14, %r669;
add.s32 %r674, %r673, -1;
ld.param.v2.u32 {%r70, %r71}, [%rd1+48];
shr.u32 %r675, %r674, %r70;
add.s32 %r676, %r675, 1;
selp.b32 %r677, %r676, 0, %p170;
selp.b32 %r72, %r677, 0, %p169;
ld.param.u64 %rd766, [%rd1+16];
ld.param.u64 %rd767, [%rd1+24];
cvt.u64.u32 %rd769, %r69;
mul.lo.s64 %rd770, %rd766, %rd769;
add.s64 %rd771, %rd770, %rd10;
cvt.u64.u32 %rd772, %r669;
mul.lo.s64 %rd773, %rd767, %rd772;
add.s64 %rd775, %rd771, %rd773;
setp.eq.s32 %p171, %r72, 0;
mov.u16 %rs89, %rs73;
@%p171 bra LBB6_164;
ld.global.cs.u8 %rd774, [%rd775];
cvt.u16.u64 %rs89, %rd774;
LBB6_164:
selp.b64 %rd768, %rd766, %rd767, %p168;
shl.b64 %rd29, %rd768, %r70;
setp.lt.u32 %p172, %r72, 2;
add.s64 %rd777, %rd775, %rd29;
mov.u16 %rs90, %rs73;
@%p172 bra LBB6_166;
ld.global.cs.u8 %rd776, [%rd777];
cvt.u16.u64 %rs90, %rd776;
LBB6_166:
setp.lt.u32 %p173, %r72, 3;
add.s64 %rd779, %rd777, %rd29;
mov.u16 %rs91, %rs73;
@%p173 bra LBB6_168;
ld.global.cs.u8 %rd778, [%rd779];
cvt.u16.u64 %rs91, %rd778;
LBB6_168:
setp.lt.u32 %p174, %r72, 4;
add.s64 %rd781, %rd779, %rd29;
mov.u16 %rs92, %rs73;
@%p174 bra LBB6_170;
ld.global.cs.u8 %rd780, [%rd781];
cvt.u16.u64 %rs92, %rd780;
LBB6_170:
setp.lt.u32 %p175, %r72, 5;
add.s64 %rd783, %rd781, %rd29;
mov.u16 %rs93, %rs73;
@%p175 bra LBB6_172;
ld.global.cs.u8 %rd782, [%rd783];
cvt.u16.u64 %rs93, %rd782;
LBB6_172:
setp.lt.u32 %p176, %r72, 6;
add.s64 %rd785, %rd783, %rd29;
mov.u16 %rs94, %rs73;
@%p176 bra LBB6_174;
ld.global.cs.u8 %rd784, [%rd785];
cvt.u16.u64 %rs94, %rd784;
LBB6_174:
setp.lt.u32 %p177, %r72, 7;
add.s64 %rd787, %rd785, %rd29;
mov.u16 %rs95, %rs73;
@%p177 bra LBB6_176;
ld.global.cs.u8 %rd786, [%rd787];
cvt.u16.u64 %rs95, %rd786;
LBB6_176:
setp.lt.u32 %p178, %r72, 8;
mov.u16 %rs96, %rs73;
@%p178 bra LBB6_178;
add.s64 %rd789, %rd787, %rd29;
ld.global.cs.u8 %rd788, [%rd789];
cvt.u16.u64 %rs96, %rd788;
LBB6_178:
mul.lo.s32 %r74, %r669, %r670;
mad.lo.s32 %r75, %r71, %r69, %r74;
mov.u64 %rd791, gpuferry_shared;
@%p171 bra LBB6_180;
cvt.u64.u32 %rd790, %r75;
add.s64 %rd38, %rd791, %rd790;
st.shared.u8 [%rd38], %rs89;
LBB6_180:
selp.b32 %r73, %r71, %r670, %p168;
shl.b32 %r76, %r73, %r70;
add.s32 %r77, %r75, %r76;
@%p172 bra LBB6_182;
cvt.u64.u32 %rd792, %r77;
add.s64 %rd39, %rd791, %rd792;
st.shared.u8 [%rd39], %rs90;
LBB6_182:
add.s32 %r78, %r77, %r76;
@%p173 bra LBB6_184;
cvt.u64.u32 %rd794, %r78;
add.s64 %rd40, %rd791, %rd794;
st.shared.u8 [%rd40], %rs91;
LBB6_184:
add.s32 %r79, %r78, %r76;
@%p174 bra LBB6_186;
cvt.u64.u32 %rd796, %r79;
add.s64 %rd41, %rd791, %rd796;
st.shared.u8 [%rd41], %rs92;
LBB6_186:
add.s32 %r80, %r79, %r76;
@%p175 bra LBB6_188;
cvt.u64.u32 %rd798, %r80;
add.s64 %rd42, %rd791, %rd798;
st.shared.u8 [%rd42], %rs93;
LBB6_188:
add.s32 %r81, %r80, %r76;
@%p176 bra LBB6_190;
cvt.u64.u32 %rd800, %r81;
add.s64 %rd43, %rd791, %rd800;
st.shared.u8 [%rd43], %rs94;
LBB6_190:
add.s32 %r82, %r81, %r76;
@%p177 bra LBB6_192;
cvt.u64.u32 %rd802, %r82;
add.s64 %rd44, %rd791, %rd802;
st.shared.u8 [%rd44], %rs95;
LBB6_192:
@%p178 bra LBB6_194;
add.s32 %r678, %r82, %r76;
cvt.u64.u32 %rd804, %r678;
add.s64 %rd45, %rd791, %rd804;
st.shared.u8 [%rd45], %rs96;
LBB6_194:
bar.sync 0;
ld.param.v2.u32 {%r679, %r680}, [%rd1+104];
shr.u32 %r681, %r3, %r679;
shl.b32 %r682, %r681, %r679;
sub.s32 %r683, %r3, %r682;
ld.param.u32 %r684, [%rd1+120];
setp.eq.s32 %p187, %r680, 0;
sub.s32 %r685, %r17, %r683;
sub.s32 %r686, %r16, %r681;
selp.b32 %r687, %r686, %r685, %p187;
setp.gt.u32 %p188, %r16, %r681;
setp.gt.u32 %p189, %r17, %r683;
add.s32 %r688, %r687, -1;
ld.param.v2.u32 {%r689, %r690}, [%rd1+112];
shr.u32 %r691, %r688, %r689;
add.s32 %r692, %r691, 1;
selp.b32 %r693, %r692, 0, %p189;
selp.b32 %r83, %r693, 0, %p188;
ld.param.u64 %rd806, [%rd1+80];
ld.param.u64 %rd807, [%rd1+88];
mul.lo.s32 %r695, %r683, %r684;
mad.lo.s32 %r84, %r690, %r681, %r695;
cvt.u64.u32 %rd809, %r681;
mul.lo.s64 %rd810, %rd806, %rd809;
add.s64 %rd811, %rd810, %rd11;
cvt.u64.u32 %rd812, %r683;
mul.lo.s64 %rd813, %rd807, %rd812;
add.s64 %rd47, %rd811, %rd813;
setp.eq.s32 %p190, %r83, 0;
@%p190 bra LBB6_196;
cvt.u64.u32 %rd814, %r84;
add.s64 %rd48, %rd791, %rd814;
ld.shared.u8 %rs81, [%rd48];
st.global.u8 [%rd47], %rs81;
LBB6_196:
selp.b64 %rd808, %rd806, %rd807, %p187;
selp.b32 %r694, %r690, %r684, %p187;
shl.b64 %rd46, %rd808, %r689;
shl.b32 %r85, %r694, %r689;
setp.lt.u32 %p191, %r83, 2;
add.s64 %rd49, %rd47, %rd46;
add.s32 %r86, %r84, %r85;
@%p191 bra LBB6_198;
cvt.u64.u32 %rd816, %r86;
add.s64 %rd50, %rd791, %rd816;
ld.shared.u8 %rs82, [%rd50];
st.global.u8 [%rd49], %rs82;
LBB6_198:
setp.lt.u32 %p192, %r83, 3;
add.s32 %r87, %r86, %r85;
add.s64 %rd52, %rd49, %rd46;
@%p192 bra LBB6_200;
cvt.u64.u32 %rd818, %r87;
add.s64 %rd51, %rd791, %rd818;
ld.shared.u8 %rs83, [%rd51];
st.global.u8 [%rd52], %rs83;
LBB6_200:
setp.lt.u32 %p193, %r83, 4;
@%p193 bra LBB6_202;
add.s32 %r696, %r87, %r85;
cvt.u64.u32 %rd820, %r696;
add.s64 %rd822, %rd791, %rd820;
ld.shared.u8 %rs84, [%rd822];
add.s64 %rd823, %rd52, %rd46;
st.global.u8 [%rd823], %rs84;
LBB6_202:
setp.lt.u32 %p194, %r83, 5;
shl.b32 %r88, %r85, 1;
add.s32 %r89, %r87, %r88;
shl.b64 %rd54, %rd46, 1;
add.s64 %rd55, %rd52, %rd54;
@%p194 bra LBB6_204;
cvt.u64.u32 %rd824, %r89;
add.s64 %rd53, %rd791, %rd824;
ld.shared.u8 %rs85, [%rd53];
st.global.u8 [%rd55], %rs85;
LBB6_204:
setp.lt.u32 %p195, %r83, 6;
@%p195 bra LBB6_206;
add.s32 %r697, %r89, %r85;
cvt.u64.u32 %rd826, %r697;
add.s64 %rd828, %rd791, %rd826;
ld.shared.u8 %rs86, [%rd828];
add.s64 %rd829, %rd55, %rd46;
st.global.u8 [%rd829], %rs86;
LBB6_206:
setp.lt.u32 %p196, %r83, 7;
@%p196 bra LBB6_208;
add.s32 %r698, %r89, %r88;
cvt.u64.u32 %rd830, %r698;
add.s64 %rd832, %rd791, %rd830;
ld.shared.u8 %rs87, [%rd832];
add.s64 %rd833, %rd55, %rd54;
st.global.u8 [%rd833], %rs87;
LBB6_208:
setp.lt.u32 %p197, %r83, 8;
@%p197 bra LBB6_330;
mad.lo.s32 %r699, %r85, 3, %r89;
cvt.u64.u32 %rd834, %r699;
add.s64 %rd836, %rd791, %rd834;
ld.shared.u8 %rs88, [%rd836];
mul.lo.s64 %rd837, %rd46, 3;
add.s64 %rd838, %rd55, %rd837;
st.global.u8 [%rd838], %rs88;
bra.uni LBB6_330;
LBB6_258:
ld.param.v2.u32 {%r282, %r283}, [%rd1+40];
shr.u32 %r154, %r3, %r282;
shl.b32 %r284, %r154, %r282;
sub.s32 %r285, %r3, %r284;
ld.param.u32 %r286, [%rd1+56];
setp.eq.s32 %p46, %r283, 0;
sub.s32 %r287, %r14, %r285;
sub.s32 %r288, %r15, %r154;
selp.b32 %r289, %r288, %r287, %p46;
setp.gt.u32 %p47, %r15, %r154;
setp.gt.u32 %p48, %r14, %r285;
add.s32 %r290, %r289, -1;
ld.param.v2.u32 {%r155, %r156}, [%rd1+48];
shr.u32 %r291, %r290, %r155;
add.s32 %r292, %r291, 1;
selp.b32 %r293, %r292, 0, %p48;
selp.b32 %r157, %r293, 0, %p47;
ld.param.u64 %rd322, [%rd1+16];
ld.param.u64 %rd323, [%rd1+24];
cvt.u64.u32 %rd325, %r154;
mul.lo.s64 %rd326, %rd322, %rd325;
add.s64 %rd327, %rd326, %rd10;
cvt.u64.u32 %rd328, %r285;
mul.lo.s64 %rd329, %rd323, %rd328;
add.s64 %rd331, %rd327, %rd329;
setp.eq.s32 %p49, %r157, 0;
mov.u32 %r761, 0;
mov.u32 %r754, %r761;
@%p49 bra LBB6_260;
ld.global.cs.u32 %rd330, [%rd331];
cvt.u32.u64 %r754, %rd330;
LBB6_260:
selp.b64 %rd324, %rd322, %rd323, %p46;
shl.b64 %rd110, %rd324, %r155;
setp.lt.u32 %p50, %r157, 2;
add.s64 %rd333, %rd331, %rd110;
mov.u32 %r755, %r761;
@%p50 bra LBB6_262;
ld.global.cs.u32 %rd332, [%rd333];
cvt.u32.u64 %r755, %rd332;
LBB6_262:
setp.lt.u32 %p51, %r157, 3;
add.s64 %rd335, %rd333, %rd110;
mov.u32 %r756, %r761;
@%p51 bra LBB6_264;
ld.global.cs.u32 %rd334, [%rd335];
cvt.u32.u64 %r756, %rd334;
LBB6_264:
setp.lt.u32 %p52, %r157, 4;
add.s64 %rd337, %rd335, %rd110;
mov.u32 %r757, %r761;
@%p52 bra LBB6_266;
ld.global.cs.u32 %rd336, [%rd337];
cvt.u32.u64 %r757, %rd336;
LBB6_266:
setp.lt.u32 %p53, %r157, 5;
add.s64 %rd339, %rd337, %rd110;
mov.u32 %r758, %r761;
@%p53 bra LBB6_268;
ld.global.cs.u32 %rd338, [%rd339];
cvt.u32.u64 %r758, %rd338;
LBB6_268:
setp.lt.u32 %p54, %r157, 6;
add.s64 %rd341, %rd339, %rd110;
mov.u32 %r759, %r761;
@%p54 bra LBB6_270;
ld.global.cs.u32 %rd340, [%rd341];
cvt.u32.u64 %r759, %rd340;
LBB6_270:
setp.lt.u32 %p55, %r157, 7;
add.s64 %rd343, %rd341, %rd110;
mov.u32 %r760, %r761;
@%p55 bra LBB6_272;
ld.global.cs.u32 %rd342, [%rd343];
cvt.u32.u64 %r760, %rd342;
LBB6_272:
setp.lt.u32 %p56, %r157, 8;
@%p56 bra LBB6_274;
add.s64 %rd345, %rd343, %rd110;
ld.global.cs.u32 %rd344, [%rd345];
cvt.u32.u64 %r761, %rd344;
LBB6_274:
mul.lo.s32 %r159, %r285, %r286;
mad.lo.s32 %r176, %r156, %r154, %r159;
mov.u64 %rd347, gpuferry_shared;
@%p49 bra LBB6_276;
cvt.u64.u32 %rd346, %r176;
add.s64 %rd119, %rd347, %rd346;
st.shared.u32 [%rd119], %r754;
LBB6_276:
selp.b32 %r158, %r156, %r286, %p46;
shl.b32 %r177, %r158, %r155;
add.s32 %r178, %r176, %r177;
@%p50 bra LBB6_278;
cvt.u64.u32 %rd348, %r178;
add.s64 %rd120, %rd347, %rd348;
st.shared.u32 [%rd120], %r755;
LBB6_278:
add.s32 %r179, %r178, %r177;
@%p51 bra LBB6_280;
cvt.u64.u32 %rd350, %r179;
add.s64 %rd121, %rd347, %rd350;
st.shared.u32 [%rd121], %r756;
LBB6_280:
add.s32 %r180, %r179, %r177;
@%p52 bra LBB6_282;
cvt.u64.u32 %rd352, %r180;
add.s64 %rd122, %rd347, %rd352;
st.shared.u32 [%rd122], %r757;
LBB6_282:
add.s32 %r181, %r180, %r177;
@%p53 bra LBB6_284;
cvt.u64.u32 %rd354, %r181;
add.s64 %rd123, %rd347, %rd354;
st.shared.u32 [%rd123], %r758;
LBB6_284:
add.s32 %r182, %r181, %r177;
@%p54 bra LBB6_286;
cvt.u64.u32 %rd356, %r182;
add.s64 %rd124, %rd347, %rd356;
st.shared.u32 [%rd124], %r759;
LBB6_286:
add.s32 %r183, %r182, %r177;
@%p55 bra LBB6_288;
cvt.u64.u32 %rd358, %r183;
add.s64 %rd125, %rd347, %rd358;
st.shared.u32 [%rd125], %r760;
LBB6_288:
@%p56 bra LBB6_290;
add.s32 %r301, %r183, %r177;
cvt.u64.u32 %rd360, %r301;
add.s64 %rd126, %rd347, %rd360;
st.shared.u32 [%rd126], %r761;
LBB6_290:
bar.sync 0;
ld.param.v2.u32 {%r302, %r303}, [%rd1+104];
shr.u32 %r304, %r3, %r302;
shl.b32 %r305, %r304, %r302;
sub.s32 %r306, %r3, %r305;
ld.param.u32 %r307, [%rd1+120];
setp.eq.s32 %p65, %r303, 0;
sub.s32 %r308, %r17, %r306;
sub.s32 %r309, %r16, %r304;
selp.b32 %r310, %r309, %r308, %p65;
setp.gt.u32 %p66, %r16, %r304;
setp.gt.u32 %p67, %r17, %r306;
add.s32 %r311, %r310, -1;
ld.param.v2.u32 {%r312, %r313}, [%rd1+112];
shr.u32 %r314, %r311, %r312;
add.s32 %r315, %r314, 1;
selp.b32 %r316, %r315, 0, %p67;
selp.b32 %r184, %r316, 0, %p66;
ld.param.u64 %rd362, [%rd1+80];
ld.param.u64 %rd363, [%rd1+88];
mul.lo.s32 %r318, %r306, %r307;
mad.lo.s32 %r185, %r313, %r304, %r318;
cvt.u64.u32 %rd365, %r304;
mul.lo.s64 %rd366, %rd362, %rd365;
add.s64 %rd367, %rd366, %rd11;
cvt.u64.u32 %rd368, %r306;
mul.lo.s64 %rd369, %rd363, %rd368;
add.s64 %rd128, %rd367, %rd369;
setp.eq.s32 %p68, %r184, 0;
@%p68 bra LBB6_292;
cvt.u64.u32 %rd370, %r185;
add.s64 %rd129, %rd347, %rd370;
ld.shared.u32 %r319, [%rd129];
st.global.u32 [%rd128], %r319;
LBB6_292:
selp.b64 %rd364, %rd362, %rd363, %p65;
selp.b32 %r317, %r313, %r307, %p65;
shl.b64 %rd127, %rd364, %r312;
shl.b32 %r186, %r317, %r312;
setp.lt.u32 %p69, %r184, 2;
add.s64 %rd130, %rd128, %rd127;
add.s32 %r187, %r185, %r186;
@%p69 bra LBB6_294;
cvt.u64.u32 %rd372, %r187;
add.s64 %rd131, %rd347, %rd372;
ld.shared.u32 %r320, [%rd131];
st.global.u32 [%rd130], %r320;
LBB6_294:
setp.lt.u32 %p70, %r184, 3;
add.s32 %r188, %r187, %r186;
add.s64 %rd133, %rd130, %rd127;
@%p70 bra LBB6_296;
cvt.u64.u32 %rd374, %r188;
add.s64 %rd132, %rd347, %rd374;
ld.shared.u32 %r321, [%rd132];
st.global.u32 [%rd133], %r321;
LBB6_296:
setp.lt.u32 %p71, %r184, 4;
@%p71 bra LBB6_298;
add.s32 %r322, %r188, %r186;
cvt.u64.u32 %rd376, %r322;
add.s64 %rd378, %rd347, %rd376;
ld.shared.u32 %r323, [%rd378];
add.s64 %rd379, %rd133, %rd127;
st.global.u32 [%rd379], %r323;
LBB6_298:
setp.lt.u32 %p72, %r184, 5;
shl.b32 %r189, %r186, 1;
add.s32 %r190, %r188, %r189;
shl.b64 %rd135, %rd127, 1;
add.s64 %rd136, %rd133, %rd135;
@%p72 bra LBB6_300;
cvt.u64.u32 %rd380, %r190;
add.s64 %rd134, %rd347, %rd380;
ld.shared.u32 %r324, [%rd134];
st.global.u32 [%rd136], %r324;
LBB6_300:
setp.lt.u32 %p73, %r184, 6;
@%p73 bra LBB6_302;
add.s32 %r325, %r190, %r186;
cvt.u64.u32 %rd382, %r325;
add.s64 %rd384, %rd347, %rd382;
ld.shared.u32 %r326, [%rd384];
add.s64 %rd385, %rd136, %rd127;
st.global.u32 [%rd385], %r326;
LBB6_302:
setp.lt.u32 %p74, %r184, 7;
@%p74 bra LBB6_304;
add.s32 %r327, %r190, %r189;
cvt.u64.u32 %rd386, %r327;
add.s64 %rd388, %rd347, %rd386;
ld.shared.u32 %r328, [%rd388];
add.s64 %rd389, %rd136, %rd135;
st.global.u32 [%rd389], %r328;
LBB6_304:
setp.lt.u32 %p75, %r184, 8;
@%p75 bra LBB6_330;
mad.lo.s32 %r329, %r186, 3, %r190;
cvt.u64.u32 %rd390, %r329;
add.s64 %rd392, %rd347, %rd390;
ld.shared.u32 %r330, [%rd392];
mul.lo.s64 %rd393, %rd127, 3;
add.s64 %rd394, %rd136, %rd393;
st.global.u32 [%rd394], %r330;
bra.uni LBB6_330;
LBB6_306:
ld.param.v2.u32 {%r700, %r701}, [%rd1+40];
shr.u32 %r212, %r3, %r700;
shl.b32 %r702, %r212, %r700;
sub.s32 %r703, %r3, %r702;
ld.param.u32 %r704, [%rd1+56];
setp.eq.s32 %p198, %r701, 0;
sub.s32 %r705, %r14, %r703;
sub.s32 %r706, %r15, %r212;
selp.b32 %r707, %r706, %r705, %p198;
setp.gt.u32 %p199, %r15, %r212;
setp.gt.u32 %p200, %r14, %r703;
add.s32 %r708, %r707, -1;
ld.param.v2.u32 {%r213, %r214}, [%rd1+48];
shr.u32 %r709, %r708, %r213;
add.s32 %r710, %r709, 1;
selp.b32 %r711, %r710, 0, %p200;
selp.b32 %r215, %r711, 0, %p199;
ld.param.u64 %rd841, [%rd1+16];
ld.param.u64 %rd842, [%rd1+24];
cvt.u64.u32 %rd844, %r212;
mul.lo.s64 %rd845, %rd841, %rd844;
add.s64 %rd846, %rd845, %rd10;
cvt.u64.u32 %rd847, %r703;
mul.lo.s64 %rd848, %rd842, %rd847;
add.s64 %rd851, %rd846, %rd848;
setp.eq.s32 %p201, %r215, 0;
mov.u64 %rd922, 0;
mov.u64 %rd916, %rd922;
mov.u64 %rd917, %rd922;
@%p201 bra LBB6_308;
ld.global.cs.v2.u64 {%rd916, %rd917}, [%rd851];
LBB6_308:
selp.b64 %rd843, %rd841, %rd842, %p198;
shl.b64 %rd180, %rd843, %r213;
setp.lt.u32 %p202, %r215, 2;
mov.u64 %rd918, %rd922;
mov.u64 %rd919, %rd922;
@%p202 bra LBB6_310;
add.s64 %rd856, %rd851, %rd180;
ld.global.cs.v2.u64 {%rd918, %rd919}, [%rd856];
LBB6_310:
setp.lt.u32 %p203, %r215, 3;
mov.u64 %rd920, %rd922;
mov.u64 %rd921, %rd922;
@%p203 bra LBB6_312;
shl.b64 %rd862, %rd180, 1;
add.s64 %rd861, %rd862, %rd851;
ld.global.cs.v2.u64 {%rd920, %rd921}, [%rd861];
LBB6_312:
setp.lt.u32 %p204, %r215, 4;
mov.u64 %rd923, %rd922;
@%p204 bra LBB6_314;
mul.lo.s64 %rd868, %rd180, 3;
add.s64 %rd867, %rd868, %rd851;
ld.global.cs.v2.u64 {%rd922, %rd923}, [%rd867];
LBB6_314:
mul.lo.s32 %r217, %r703, %r704;
mad.lo.s32 %r218, %r214, %r212, %r217;
mov.u64 %rd870, gpuferry_shared;
@%p201 bra LBB6_316;
cvt.u64.u32 %rd869, %r218;
add.s64 %rd198, %rd870, %rd869;
st.shared.v2.u64 [%rd198], {%rd916, %rd917};
LBB6_316:
selp.b32 %r216, %r214, %r704, %p198;
shl.b32 %r219, %r216, %r213;
add.s32 %r220, %r218, %r219;
@%p202 bra LBB6_318;
cvt.u64.u32 %rd871, %r220;
add.s64 %rd199, %rd870, %rd871;
st.shared.v2.u64 [%rd199], {%rd918, %rd919};
LBB6_318:
add.s32 %r221, %r220, %r219;
@%p203 bra LBB6_320;
cvt.u64.u32 %rd873, %r221;
add.s64 %rd200, %rd870, %rd873;
st.shared.v2.u64 [%rd200], {%rd920, %rd921};
LBB6_320:
@%p204 bra LBB6_322;
add.s32 %r712, %r221, %r219;
cvt.u64.u32 %rd875, %r712;
add.s64 %rd201, %rd870, %rd875;
st.shared.v2.u64 [%rd201], {%rd922, %rd923};
LBB6_322:
bar.sync 0;
ld.param.v2.u32 {%r713, %r714}, [%rd1+104];
shr.u32 %r715, %r3, %r713;
shl.b32 %r716, %r715, %r713;
sub.s32 %r717, %r3, %r716;
ld.param.u32 %r718, [%rd1+120];
setp.eq.s32 %p209, %r714, 0;
sub.s32 %r719, %r17, %r717;
sub.s32 %r720, %r16, %r715;
selp.b32 %r721, %r720, %r719, %p209;
setp.gt.u32 %p210, %r16, %r715;
setp.gt.u32 %p211, %r17, %r717;
add.s32 %r722, %r721, -1;
ld.param.v2.u32 {%r723, %r724}, [%rd1+112];
shr.u32 %r725, %r722, %r723;
add.s32 %r726, %r725, 1;
selp.b32 %r727, %r726, 0, %p211;
selp.b32 %r222, %r727, 0, %p210;
ld.param.u64 %rd877, [%rd1+80];
ld.param.u64 %rd878, [%rd1+88];
mul.lo.s32 %r729, %r717, %r718;
mad.lo.s32 %r223, %r724, %r715, %r729;
cvt.u64.u32 %rd880, %r715;
mul.lo.s64 %rd881, %rd877, %rd880;
add.s64 %rd882, %rd881, %rd11;
cvt.u64.u32 %rd883, %r717;
mul.lo.s64 %rd884, %rd878, %rd883;
add.s64 %rd203, %rd882, %rd884;
setp.eq.s32 %p212, %r222, 0;
@%p212 bra LBB6_324;
cvt.u64.u32 %rd885, %r223;
add.s64 %rd204, %rd870, %rd885;
ld.shared.v2.u64 {%rd887, %rd888}, [%rd204];
st.global.v2.u64 [%rd203], {%rd887, %rd888};
LBB6_324:
selp.b64 %rd879, %rd877, %rd878, %p209;
selp.b32 %r728, %r724, %r718, %p209;
shl.b64 %rd202, %rd879, %r723;
shl.b32 %r224, %r728, %r723;
setp.lt.u32 %p213, %r222, 2;
add.s64 %rd205, %rd203, %rd202;
add.s32 %r225, %r223, %r224;
@%p213 bra LBB6_326;
cvt.u64.u32 %rd889, %r225;
add.s64 %rd206, %rd870, %rd889;
ld.shared.v2.u64 {%rd891, %rd892}, [%rd206];
st.global.v2.u64 [%rd205], {%rd891, %rd892};
LBB6_326:
setp.lt.u32 %p214, %r222, 3;
add.s32 %r226, %r225, %r224;
add.s64 %rd208, %rd205, %rd202;
@%p214 bra LBB6_328;
cvt.u64.u32 %rd893, %r226;
add.s64 %rd207, %rd870, %rd893;
ld.shared.v2.u64 {%rd895, %rd896}, [%rd207];
st.global.v2.u64 [%rd208], {%rd895, %rd896};
LBB6_328:
setp.lt.u32 %p215, %r222, 4;
@%p215 bra LBB6_330;
add.s32 %r730, %r226, %r224;
cvt.u64.u32 %rd897, %r730;
add.s64 %rd899, %rd870, %rd897;
ld.shared.v2.u64 {%rd900, %rd901}, [%rd899];
add.s64 %rd902, %rd208, %rd202;
st.global.v2.u64 [%rd902], {%rd900, %rd901};
bra.uni LBB6_330;
LBB6_15:
shr.u32 %r332, %r14, 1;
ld.param.v2.u32 {%r333, %r334}, [%rd1+40];
shr.u32 %r91, %r3, %r333;
shl.b32 %r335, %r91, %r333;
sub.s32 %r336, %r3, %r335;
ld.param.u32 %r337, [%rd1+56];
setp.eq.s32 %p77, %r334, 0;
sub.s32 %r339, %r332, %r336;
sub.s32 %r340, %r15, %r91;
selp.b32 %r341, %r340, %r339, %p77;
setp.gt.u32 %p78, %r15, %r91;
setp.gt.u32 %p79, %r332, %r336;
add.s32 %r342, %r341, -1;
ld.param.v2.u32 {%r92, %r93}, [%rd1+48];
shr.u32 %r343, %r342, %r92;
add.s32 %r344, %r343, 1;
selp.b32 %r345, %r344, 0, %p79;
selp.b32 %r94, %r345, 0, %p78;
ld.param.u64 %rd395, [%rd1+16];
ld.param.u64 %rd396, [%rd1+24];
cvt.u64.u32 %rd398, %r91;
mul.lo.s64 %rd399, %rd395, %rd398;
add.s64 %rd400, %rd399, %rd10;
cvt.u64.u32 %rd401, %r336;
mul.lo.s64 %rd402, %rd396, %rd401;
add.s64 %rd404, %rd400, %rd402;
setp.eq.s32 %p80, %r94, 0;
mov.u32 %r753, 0;
mov.u32 %r746, %r753;
@%p80 bra LBB6_17;
ld.global.cs.u32 %rd403, [%rd404];
cvt.u32.u64 %r746, %rd403;
LBB6_17:
selp.b64 %rd397, %rd395, %rd396, %p77;
shl.b64 %rd56, %rd397, %r92;
setp.lt.u32 %p81, %r94, 2;
add.s64 %rd406, %rd404, %rd56;
mov.u32 %r747, %r753;
@%p81 bra LBB6_19;
ld.global.cs.u32 %rd405, [%rd406];
cvt.u32.u64 %r747, %rd405;
LBB6_19:
setp.lt.u32 %p82, %r94, 3;
add.s64 %rd408, %rd406, %rd56;
mov.u32 %r748, %r753;
@%p82 bra LBB6_21;
ld.global.cs.u32 %rd407, [%rd408];
cvt.u32.u64 %r748, %rd407;
LBB6_21:
setp.lt.u32 %p83, %r94, 4;
add.s64 %rd410, %rd408, %rd56;
mov.u32 %r749, %r753;
@%p83 bra LBB6_23;
ld.global.cs.u32 %rd409, [%rd410];
cvt.u32.u64 %r749, %rd409;
LBB6_23:
setp.lt.u32 %p84, %r94, 5;
add.s64 %rd412, %rd410, %rd56;
mov.u32 %r750, %r753;
@%p84 bra LBB6_25;
ld.global.cs.u32 %rd411, [%rd412];
cvt.u32.u64 %r750, %rd411;
LBB6_25:
setp.lt.u32 %p85, %r94, 6;
add.s64 %rd414, %rd412, %rd56;
mov.u32 %r751, %r753;
@%p85 bra LBB6_27;
ld.global.cs.u32 %rd413, [%rd414];
cvt.u32.u64 %r751, %rd413;
LBB6_27:
setp.lt.u32 %p86, %r94, 7;
add.s64 %rd416, %rd414, %rd56;
mov.u32 %r752, %r753;
@%p86 bra LBB6_29;
ld.global.cs.u32 %rd415, [%rd416];
cvt.u32.u64 %r752, %rd415;
LBB6_29:
shl.b32 %r338, %r337, 1;
setp.lt.u32 %p87, %r94, 8;
@%p87 bra LBB6_31;
add.s64 %rd418, %rd416, %rd56;
ld.global.cs.u32 %rd417, [%rd418];
cvt.u32.u64 %r753, %rd417;
LBB6_31:
mul.lo.s32 %r96, %r336, %r338;
mad.lo.s32 %r113, %r93, %r91, %r96;
ld.param.u32 %r115, [%rd1+56];
mov.u64 %rd420, gpuferry_shared;
@%p80 bra LBB6_33;
cvt.u16.u32 %rs17, %r746;
cvt.u64.u32 %rd419, %r113;
add.s64 %rd65, %rd420, %rd419;
add.s32 %r353, %r115, %r113;
shr.u32 %r354, %r746, 16;
cvt.u16.u32 %rs18, %r354;
cvt.u64.u32 %rd421, %r353;
add.s64 %rd66, %rd420, %rd421;
st.shared.u16 [%rd65], %rs17;
st.shared.u16 [%rd66], %rs18;
LBB6_33:
selp.b32 %r95, %r93, %r338, %p77;
shl.b32 %r114, %r95, %r92;
add.s32 %r116, %r113, %r114;
@%p81 bra LBB6_35;
cvt.u16.u32 %rs19, %r747;
cvt.u64.u32 %rd422, %r116;
add.s64 %rd67, %rd420, %rd422;
add.s32 %r355, %r115, %r116;
shr.u32 %r356, %r747, 16;
cvt.u16.u32 %rs20, %r356;
cvt.u64.u32 %rd424, %r355;
add.s64 %rd68, %rd420, %rd424;
st.shared.u16 [%rd67], %rs19;
st.shared.u16 [%rd68], %rs20;
LBB6_35:
add.s32 %r117, %r116, %r114;
@%p82 bra LBB6_37;
cvt.u16.u32 %rs21, %r748;
cvt.u64.u32 %rd425, %r117;
add.s64 %rd69, %rd420, %rd425;
add.s32 %r357, %r115, %r117;
shr.u32 %r358, %r748, 16;
cvt.u16.u32 %rs22, %r358;
cvt.u64.u32 %rd427, %r357;
add.s64 %rd70, %rd420, %rd427;
st.shared.u16 [%rd69], %rs21;
st.shared.u16 [%rd70], %rs22;
LBB6_37:
add.s32 %r118, %r117, %r114;
@%p83 bra LBB6_39;
cvt.u16.u32 %rs23, %r749;
cvt.u64.u32 %rd428, %r118;
add.s64 %rd71, %rd420, %rd428;
add.s32 %r359, %r115, %r118;
shr.u32 %r360, %r749, 16;
cvt.u16.u32 %rs24, %r360;
cvt.u64.u32 %rd430, %r359;
add.s64 %rd72, %rd420, %rd430;
st.shared.u16 [%rd71], %rs23;
st.shared.u16 [%rd72], %rs24;
LBB6_39:
add.s32 %r119, %r118, %r114;
@%p84 bra LBB6_41;
cvt.u16.u32 %rs25, %r750;
cvt.u64.u32 %rd431, %r119;
add.s64 %rd73, %rd420, %rd431;
add.s32 %r361, %r115, %r119;
shr.u32 %r362, %r750, 16;
cvt.u16.u32 %rs26, %r362;
cvt.u64.u32 %rd433, %r361;
add.s64 %rd74, %rd420, %rd433;
st.shared.u16 [%rd73], %rs25;
st.shared.u16 [%rd74], %rs26;
LBB6_41:
add.s32 %r120, %r119, %r114;
@%p85 bra LBB6_43;
cvt.u16.u32 %rs27, %r751;
cvt.u64.u32 %rd434, %r120;
add.s64 %rd75, %rd420, %rd434;
add.s32 %r363, %r115, %r120;
shr.u32 %r364, %r751, 16;
cvt.u16.u32 %rs28, %r364;
cvt.u64.u32 %rd436, %r363;
add.s64 %rd76, %rd420, %rd436;
st.shared.u16 [%rd75], %rs27;
st.shared.u16 [%rd76], %rs28;
LBB6_43:
add.s32 %r121, %r120, %r114;
@%p86 bra LBB6_45;
cvt.u16.u32 %rs29, %r752;
cvt.u64.u32 %rd437, %r121;
add.s64 %rd77, %rd420, %rd437;
add.s32 %r365, %r115, %r121;
shr.u32 %r366, %r752, 16;
cvt.u16.u32 %rs30, %r366;
cvt.u64.u32 %rd439, %r365;
add.s64 %rd78, %rd420, %rd439;
st.shared.u16 [%rd77], %rs29;
st.shared.u16 [%rd78], %rs30;
LBB6_45:
shr.u32 %r90, %r17, 1;
@%p87 bra LBB6_47;
add.s32 %r367, %r121, %r114;
cvt.u16.u32 %rs31, %r753;
cvt.u64.u32 %rd440, %r367;
add.s64 %rd79, %rd420, %rd440;
add.s32 %r368, %r115, %r367;
shr.u32 %r369, %r753, 16;
cvt.u16.u32 %rs32, %r369;
cvt.u64.u32 %rd442, %r368;
add.s64 %rd80, %rd420, %rd442;
st.shared.u16 [%rd79], %rs31;
st.shared.u16 [%rd80], %rs32;
LBB6_47:
bar.sync 0;
ld.param.v2.u32 {%r370, %r371}, [%rd1+104];
shr.u32 %r372, %r3, %r370;
shl.b32 %r373, %r372, %r370;
sub.s32 %r374, %r3, %r373;
ld.param.u32 %r122, [%rd1+120];
shl.b32 %r375, %r122, 1;
setp.eq.s32 %p96, %r371, 0;
sub.s32 %r376, %r90, %r374;
sub.s32 %r377, %r16, %r372;
selp.b32 %r378, %r377, %r376, %p96;
setp.gt.u32 %p97, %r16, %r372;
setp.gt.u32 %p98, %r90, %r374;
add.s32 %r379, %r378, -1;
ld.param.v2.u32 {%r380, %r381}, [%rd1+112];
shr.u32 %r382, %r379, %r380;
add.s32 %r383, %r382, 1;
selp.b32 %r384, %r383, 0, %p98;
selp.b32 %r123, %r384, 0, %p97;
ld.param.u64 %rd443, [%rd1+80];
ld.param.u64 %rd444, [%rd1+88];
mul.lo.s32 %r386, %r374, %r375;
mad.lo.s32 %r124, %r381, %r372, %r386;
cvt.u64.u32 %rd446, %r372;
mul.lo.s64 %rd447, %rd443, %rd446;
add.s64 %rd448, %rd447, %rd11;
cvt.u64.u32 %rd449, %r374;
mul.lo.s64 %rd450, %rd444, %rd449;
add.s64 %rd82, %rd448, %rd450;
setp.eq.s32 %p99, %r123, 0;
@%p99 bra LBB6_49;
cvt.u64.u32 %rd451, %r124;
add.s64 %rd453, %rd420, %rd451;
ld.shared.u16 %r387, [%rd453];
add.s32 %r388, %r124, %r122;
cvt.u64.u32 %rd454, %r388;
add.s64 %rd455, %rd420, %rd454;
ld.shared.u16 %r389, [%rd455];
shl.b32 %r390, %r389, 16;
or.b32 %r391, %r390, %r387;
st.global.u32 [%rd82], %r391;
LBB6_49:
selp.b64 %rd445, %rd443, %rd444, %p96;
selp.b32 %r385, %r381, %r375, %p96;
shl.b64 %rd81, %rd445, %r380;
shl.b32 %r125, %r385, %r380;
add.s32 %r126, %r124, %r125;
setp.lt.u32 %p100, %r123, 2;
@%p100 bra LBB6_51;
cvt.u64.u32 %rd456, %r126;
add.s64 %rd458, %rd420, %rd456;
ld.shared.u16 %r392, [%rd458];
ld.param.u32 %r393, [%rd1+120];
add.s32 %r394, %r393, %r126;
cvt.u64.u32 %rd459, %r394;
add.s64 %rd460, %rd420, %rd459;
ld.shared.u16 %r395, [%rd460];
shl.b32 %r396, %r395, 16;
or.b32 %r397, %r396, %r392;
add.s64 %rd461, %rd82, %rd81;
st.global.u32 [%rd461], %r397;
LBB6_51:
add.s32 %r127, %r126, %r125;
setp.lt.u32 %p101, %r123, 3;
@%p101 bra LBB6_53;
cvt.u64.u32 %rd462, %r127;
add.s64 %rd464, %rd420, %rd462;
ld.shared.u16 %r398, [%rd464];
ld.param.u32 %r399, [%rd1+120];
add.s32 %r400, %r399, %r127;
cvt.u64.u32 %rd465, %r400;
add.s64 %rd466, %rd420, %rd465;
ld.shared.u16 %r401, [%rd466];
shl.b32 %r402, %r401, 16;
or.b32 %r403, %r402, %r398;
shl.b64 %rd467, %rd81, 1;
add.s64 %rd468, %rd467, %rd82;
st.global.u32 [%rd468], %r403;
LBB6_53:
add.s32 %r128, %r127, %r125;
setp.lt.u32 %p102, %r123, 4;
@%p102 bra LBB6_55;
cvt.u64.u32 %rd469, %r128;
add.s64 %rd471, %rd420, %rd469;
ld.shared.u16 %r404, [%rd471];
ld.param.u32 %r405, [%rd1+120];
add.s32 %r406, %r405, %r128;
cvt.u64.u32 %rd472, %r406;
add.s64 %rd473, %rd420, %rd472;
ld.shared.u16 %r407, [%rd473];
shl.b32 %r408, %r407, 16;
or.b32 %r409, %r408, %r404;
mul.lo.s64 %rd474, %rd81, 3;
add.s64 %rd475, %rd474, %rd82;
st.global.u32 [%rd475], %r409;
LBB6_55:
add.s32 %r129, %r128, %r125;
setp.lt.u32 %p103, %r123, 5;
@%p103 bra LBB6_57;
cvt.u64.u32 %rd476, %r129;
add.s64 %rd478, %rd420, %rd476;
ld.shared.u16 %r410, [%rd478];
ld.param.u32 %r411, [%rd1+120];
add.s32 %r412, %r411, %r129;
cvt.u64.u32 %rd479, %r412;
add.s64 %rd480, %rd420, %rd479;
ld.shared.u16 %r413, [%rd480];
shl.b32 %r414, %r413, 16;
or.b32 %r415, %r414, %r410;
shl.b64 %rd481, %rd81, 2;
add.s64 %rd482, %rd481, %rd82;
st.global.u32 [%rd482], %r415;
LBB6_57:
add.s32 %r130, %r129, %r125;
setp.lt.u32 %p104, %r123, 6;
@%p104 bra LBB6_59;
cvt.u64.u32 %rd483, %r130;
add.s64 %rd485, %rd420, %rd483;
ld.shared.u16 %r416, [%rd485];
ld.param.u32 %r417, [%rd1+120];
add.s32 %r418, %r417, %r130;
cvt.u64.u32 %rd486, %r418;
add.s64 %rd487, %rd420, %rd486;
ld.shared.u16 %r419, [%rd487];
shl.b32 %r420, %r419, 16;
or.b32 %r421, %r420, %r416;
mul.lo.s64 %rd488, %rd81, 5;
add.s64 %rd489, %rd488, %rd82;
st.global.u32 [%rd489], %r421;
LBB6_59:
add.s32 %r131, %r130, %r125;
setp.lt.u32 %p105, %r123, 7;
@%p105 bra LBB6_61;
cvt.u64.u32 %rd490, %r131;
add.s64 %rd492, %rd420, %rd490;
ld.shared.u16 %r422, [%rd492];
ld.param.u32 %r423, [%rd1+120];
add.s32 %r424, %r423, %r131;
cvt.u64.u32 %rd493, %r424;
add.s64 %rd494, %rd420, %rd493;
ld.shared.u16 %r425, [%rd494];
shl.b32 %r426, %r425, 16;
or.b32 %r427, %r426, %r422;
mul.lo.s64 %rd495, %rd81, 6;
add.s64 %rd496, %rd495, %rd82;
st.global.u32 [%rd496], %r427;
LBB6_61:
setp.lt.u32 %p106, %r123, 8;
@%p106 bra LBB6_330;
add.s32 %r132, %r131, %r125;
cvt.u64.u32 %rd497, %r132;
add.s64 %rd499, %rd420, %rd497;
ld.shared.u16 %r428, [%rd499];
ld.param.u32 %r429, [%rd1+120];
add.s32 %r430, %r429, %r132;
cvt.u64.u32 %rd500, %r430;
add.s64 %rd501, %rd420, %rd500;
ld.shared.u16 %r431, [%rd501];
shl.b32 %r432, %r431, 16;
or.b32 %r433, %r432, %r428;
mul.lo.s64 %rd502, %rd81, 7;
add.s64 %rd503, %rd502, %rd82;
st.global.u32 [%rd503], %r433;
bra.uni LBB6_330;
LBB6_114:
shr.u32 %r469, %r14, 2;
ld.param.v2.u32 {%r470, %r471}, [%rd1+40];
shr.u32 %r27, %r3, %r470;
shl.b32 %r472, %r27, %r470;
sub.s32 %r473, %r3, %r472;
ld.param.u32 %r474, [%rd1+56];
setp.eq.s32 %p138, %r471, 0;
sub.s32 %r476, %r469, %r473;
sub.s32 %r477, %r15, %r27;
selp.b32 %r478, %r477, %r476, %p138;
setp.gt.u32 %p139, %r15, %r27;
setp.gt.u32 %p140, %r469, %r473;
add.s32 %r479, %r478, -1;
ld.param.v2.u32 {%r28, %r29}, [%rd1+48];
shr.u32 %r480, %r479, %r28;
add.s32 %r481, %r480, 1;
selp.b32 %r482, %r481, 0, %p140;
selp.b32 %r30, %r482, 0, %p139;
ld.param.u64 %rd577, [%rd1+16];
ld.param.u64 %rd578, [%rd1+24];
cvt.u64.u32 %rd580, %r27;
mul.lo.s64 %rd581, %rd577, %rd580;
add.s64 %rd582, %rd581, %rd10;
cvt.u64.u32 %rd583, %r473;
mul.lo.s64 %rd584, %rd578, %rd583;
add.s64 %rd586, %rd582, %rd584;
setp.eq.s32 %p141, %r30, 0;
mov.u32 %r745, 0;
mov.u32 %r738, %r745;
@%p141 bra LBB6_116;
ld.global.cs.u32 %rd585, [%rd586];
cvt.u32.u64 %r738, %rd585;
LBB6_116:
selp.b64 %rd579, %rd577, %rd578, %p138;
shl.b64 %rd18, %rd579, %r28;
setp.lt.u32 %p142, %r30, 2;
add.s64 %rd588, %rd586, %rd18;
mov.u32 %r739, %r745;
@%p142 bra LBB6_118;
ld.global.cs.u32 %rd587, [%rd588];
cvt.u32.u64 %r739, %rd587;
LBB6_118:
setp.lt.u32 %p143, %r30, 3;
add.s64 %rd590, %rd588, %rd18;
mov.u32 %r740, %r745;
@%p143 bra LBB6_120;
ld.global.cs.u32 %rd589, [%rd590];
cvt.u32.u64 %r740, %rd589;
LBB6_120:
setp.lt.u32 %p144, %r30, 4;
add.s64 %rd592, %rd590, %rd18;
mov.u32 %r741, %r745;
@%p144 bra LBB6_122;
ld.global.cs.u32 %rd591, [%rd592];
cvt.u32.u64 %r741, %rd591;
LBB6_122:
setp.lt.u32 %p145, %r30, 5;
add.s64 %rd594, %rd592, %rd18;
mov.u32 %r742, %r745;
@%p145 bra LBB6_124;
ld.global.cs.u32 %rd593, [%rd594];
cvt.u32.u64 %r742, %rd593;
LBB6_124:
setp.lt.u32 %p146, %r30, 6;
add.s64 %rd596, %rd594, %rd18;
mov.u32 %r743, %r745;
@%p146 bra LBB6_126;
ld.global.cs.u32 %rd595, [%rd596];
cvt.u32.u64 %r743, %rd595;
LBB6_126:
setp.lt.u32 %p147, %r30, 7;
add.s64 %rd598, %rd596, %rd18;
mov.u32 %r744, %r745;
@%p147 bra LBB6_128;
ld.global.cs.u32 %rd597, [%rd598];
cvt.u32.u64 %r744, %rd597;
LBB6_128:
shl.b32 %r475, %r474, 2;
setp.lt.u32 %p148, %r30, 8;
@%p148 bra LBB6_130;
add.s64 %rd600, %rd598, %rd18;
ld.global.cs.u32 %rd599, [%rd600];
cvt.u32.u64 %r745, %rd599;
LBB6_130:
mul.lo.s32 %r32, %r473, %r475;
mad.lo.s32 %r49, %r29, %r27, %r32;
@%p141 bra LBB6_132;
cvt.u64.u32 %rd601, %r49;
mov.u64 %rd602, gpuferry_shared;
add.s64 %rd603, %rd602, %rd601;
st.shared.u8 [%rd603], %r738;
ld.param.u32 %r490, [%rd1+56];
add.s32 %r491, %r490, %r49;
shr.u32 %r492, %r738, 8;
cvt.u64.u32 %rd604, %r491;
add.s64 %rd605, %rd602, %rd604;
st.shared.u8 [%rd605], %r492;
add.s32 %r493, %r491, %r490;
shr.u32 %r494, %r738, 16;
cvt.u64.u32 %rd606, %r493;
add.s64 %rd607, %rd602, %rd606;
st.shared.u8 [%rd607], %r494;
add.s32 %r495, %r493, %r490;
shr.u32 %r496, %r738, 24;
cvt.u64.u32 %rd608, %r495;
add.s64 %rd609, %rd602, %rd608;
st.shared.u8 [%rd609], %r496;
LBB6_132:
selp.b32 %r31, %r29, %r475, %p138;
shl.b32 %r50, %r31, %r28;
add.s32 %r51, %r49, %r50;
@%p142 bra LBB6_134;
cvt.u64.u32 %rd610, %r51;
mov.u64 %rd611, gpuferry_shared;
add.s64 %rd612, %rd611, %rd610;
st.shared.u8 [%rd612], %r739;
ld.param.u32 %r497, [%rd1+56];
add.s32 %r498, %r497, %r51;
shr.u32 %r499, %r739, 8;
cvt.u64.u32 %rd613, %r498;
add.s64 %rd614, %rd611, %rd613;
st.shared.u8 [%rd614], %r499;
add.s32 %r500, %r498, %r497;
shr.u32 %r501, %r739, 16;
cvt.u64.u32 %rd615, %r500;
add.s64 %rd616, %rd611, %rd615;
st.shared.u8 [%rd616], %r501;
add.s32 %r502, %r500, %r497;
shr.u32 %r503, %r739, 24;
cvt.u64.u32 %rd617, %r502;
add.s64 %rd618, %rd611, %rd617;
st.shared.u8 [%rd618], %r503;
LBB6_134:
add.s32 %r52, %r51, %r50;
@%p143 bra LBB6_136;
cvt.u64.u32 %rd619, %r52;
mov.u64 %rd620, gpuferry_shared;
add.s64 %rd621, %rd620, %rd619;
st.shared.u8 [%rd621], %r740;
ld.param.u32 %r504, [%rd1+56];
add.s32 %r505, %r504, %r52;
shr.u32 %r506, %r740, 8;
cvt.u64.u32 %rd622, %r505;
add.s64 %rd623, %rd620, %rd622;
st.shared.u8 [%rd623], %r506;
add.s32 %r507, %r505, %r504;
shr.u32 %r508, %r740, 16;
cvt.u64.u32 %rd624, %r507;
add.s64 %rd625, %rd620, %rd624;
st.shared.u8 [%rd625], %r508;
add.s32 %r509, %r507, %r504;
shr.u32 %r510, %r740, 24;
cvt.u64.u32 %rd626, %r509;
add.s64 %rd627, %rd620, %rd626;
st.shared.u8 [%rd627], %r510;
LBB6_136:
add.s32 %r53, %r52, %r50;
@%p144 bra LBB6_138;
cvt.u64.u32 %rd628, %r53;
mov.u64 %rd629, gpuferry_shared;
add.s64 %rd630, %rd629, %rd628;
st.shared.u8 [%rd630], %r741;
ld.param.u32 %r511, [%rd1+56];
add.s32 %r512, %r511, %r53;
shr.u32 %r513, %r741, 8;
cvt.u64.u32 %rd631, %r512;
add.s64 %rd632, %rd629, %rd631;
st.shared.u8 [%rd632], %r513;
add.s32 %r514, %r512, %r511;
shr.u32 %r515, %r741, 16;
cvt.u64.u32 %rd633, %r514;
add.s64 %rd634, %rd629, %rd633;
st.shared.u8 [%rd634], %r515;
add.s32 %r516, %r514, %r511;
shr.u32 %r517, %r741, 24;
cvt.u64.u32 %rd635, %r516;
add.s64 %rd636, %rd629, %rd635;
st.shared.u8 [%rd636], %r517;
LBB6_138:
add.s32 %r54, %r53, %r50;
@%p145 bra LBB6_140;
cvt.u64.u32 %rd637, %r54;
mov.u64 %rd638, gpuferry_shared;
add.s64 %rd639, %rd638, %rd637;
st.shared.u8 [%rd639], %r742;
ld.param.u32 %r518, [%rd1+56];
add.s32 %r519, %r518, %r54;
shr.u32 %r520, %r742, 8;
cvt.u64.u32 %rd640, %r519;
add.s64 %rd641, %rd638, %rd640;
st.shared.u8 [%rd641], %r520;
add.s32 %r521, %r519, %r518;
shr.u32 %r522, %r742, 16;
cvt.u64.u32 %rd642, %r521;
add.s64 %rd643, %rd638, %rd642;
st.shared.u8 [%rd643], %r522;
add.s32 %r523, %r521, %r518;
shr.u32 %r524, %r742, 24;
cvt.u64.u32 %rd644, %r523;
add.s64 %rd645, %rd638, %rd644;
st.shared.u8 [%rd645], %r524;
LBB6_140:
add.s32 %r55, %r54, %r50;
@%p146 bra LBB6_142;
cvt.u64.u32 %rd646, %r55;
mov.u64 %rd647, gpuferry_shared;
add.s64 %rd648, %rd647, %rd646;
st.shared.u8 [%rd648], %r743;
ld.param.u32 %r525, [%rd1+56];
add.s32 %r526, %r525, %r55;
shr.u32 %r527, %r743, 8;
cvt.u64.u32 %rd649, %r526;
add.s64 %rd650, %rd647, %rd649;
st.shared.u8 [%rd650], %r527;
add.s32 %r528, %r526, %r525;
shr.u32 %r529, %r743, 16;
cvt.u64.u32 %rd651, %r528;
add.s64 %rd652, %rd647, %rd651;
st.shared.u8 [%rd652], %r529;
add.s32 %r530, %r528, %r525;
shr.u32 %r531, %r743, 24;
cvt.u64.u32 %rd653, %r530;
add.s64 %rd654, %rd647, %rd653;
st.shared.u8 [%rd654], %r531;
LBB6_142:
add.s32 %r56, %r55, %r50;
@%p147 bra LBB6_144;
cvt.u64.u32 %rd655, %r56;
mov.u64 %rd656, gpuferry_shared;
add.s64 %rd657, %rd656, %rd655;
st.shared.u8 [%rd657], %r744;
ld.param.u32 %r532, [%rd1+56];
add.s32 %r533, %r532, %r56;
shr.u32 %r534, %r744, 8;
cvt.u64.u32 %rd658, %r533;
add.s64 %rd659, %rd656, %rd658;
st.shared.u8 [%rd659], %r534;
add.s32 %r535, %r533, %r532;
shr.u32 %r536, %r744, 16;
cvt.u64.u32 %rd660, %r535;
add.s64 %rd661, %rd656, %rd660;
st.shared.u8 [%rd661], %r536;
add.s32 %r537, %r535, %r532;
shr.u32 %r538, %r744, 24;
cvt.u64.u32 %rd662, %r537;
add.s64 %rd663, %rd656, %rd662;
st.shared.u8 [%rd663], %r538;
LBB6_144:
shr.u32 %r26, %r17, 2;
@%p148 bra LBB6_146;
add.s32 %r57, %r56, %r50;
cvt.u64.u32 %rd664, %r57;
mov.u64 %rd665, gpuferry_shared;
add.s64 %rd666, %rd665, %rd664;
st.shared.u8 [%rd666], %r745;
ld.param.u32 %r539, [%rd1+56];
add.s32 %r540, %r539, %r57;
shr.u32 %r541, %r745, 8;
cvt.u64.u32 %rd667, %r540;
add.s64 %rd668, %rd665, %rd667;
st.shared.u8 [%rd668], %r541;
add.s32 %r542, %r540, %r539;
shr.u32 %r543, %r745, 16;
cvt.u64.u32 %rd669, %r542;
add.s64 %rd670, %rd665, %rd669;
st.shared.u8 [%rd670], %r543;
add.s32 %r544, %r542, %r539;
shr.u32 %r545, %r745, 24;
cvt.u64.u32 %rd671, %r544;
add.s64 %rd672, %rd665, %rd671;
st.shared.u8 [%rd672], %r545;
LBB6_146:
bar.sync 0;
ld.param.v2.u32 {%r546, %r547}, [%rd1+104];
shr.u32 %r548, %r3, %r546;
shl.b32 %r549, %r548, %r546;
sub.s32 %r550, %r3, %r549;
ld.param.u32 %r58, [%rd1+120];
shl.b32 %r551, %r58, 2;
setp.eq.s32 %p157, %r547, 0;
sub.s32 %r552, %r26, %r550;
sub.s32 %r553, %r16, %r548;
selp.b32 %r554, %r553, %r552, %p157;
setp.gt.u32 %p158, %r16, %r548;
setp.gt.u32 %p159, %r26, %r550;
add.s32 %r555, %r554, -1;
ld.param.v2.u32 {%r556, %r557}, [%rd1+112];
shr.u32 %r558, %r555, %r556;
add.s32 %r559, %r558, 1;
selp.b32 %r560, %r559, 0, %p159;
selp.b32 %r59, %r560, 0, %p158;
ld.param.u64 %rd673, [%rd1+80];
ld.param.u64 %rd674, [%rd1+88];
mul.lo.s32 %r562, %r550, %r551;
mad.lo.s32 %r60, %r557, %r548, %r562;
cvt.u64.u32 %rd676, %r548;
mul.lo.s64 %rd677, %rd673, %rd676;
add.s64 %rd678, %rd677, %rd11;
cvt.u64.u32 %rd679, %r550;
mul.lo.s64 %rd680, %rd674, %rd679;
add.s64 %rd28, %rd678, %rd680;
setp.eq.s32 %p160, %r59, 0;
@%p160 bra LBB6_148;
cvt.u64.u32 %rd681, %r60;
mov.u64 %rd682, gpuferry_shared;
add.s64 %rd683, %rd682, %rd681;
ld.shared.u8 %r563, [%rd683];
add.s32 %r564, %r60, %r58;
cvt.u64.u32 %rd684, %r564;
add.s64 %rd685, %rd682, %rd684;
ld.shared.u8 %rs65, [%rd685];
mul.wide.u16 %r565, %rs65, 256;
or.b32 %r566, %r565, %r563;
add.s32 %r567, %r564, %r58;
cvt.u64.u32 %rd686, %r567;
add.s64 %rd687, %rd682, %rd686;
ld.shared.u8 %r568, [%rd687];
shl.b32 %r569, %r568, 16;
or.b32 %r570, %r566, %r569;
add.s32 %r571, %r567, %r58;
cvt.u64.u32 %rd688, %r571;
add.s64 %rd689, %rd682, %rd688;
ld.shared.u8 %r572, [%rd689];
shl.b32 %r573, %r572, 24;
or.b32 %r574, %r570, %r573;
st.global.u32 [%rd28], %r574;
LBB6_148:
selp.b64 %rd675, %rd673, %rd674, %p157;
selp.b32 %r561, %r557, %r551, %p157;
shl.b64 %rd27, %rd675, %r556;
shl.b32 %r61, %r561, %r556;
add.s32 %r62, %r60, %r61;
setp.lt.u32 %p161, %r59, 2;
@%p161 bra LBB6_150;
cvt.u64.u32 %rd690, %r62;
mov.u64 %rd691, gpuferry_shared;
add.s64 %rd692, %rd691, %rd690;
ld.shared.u8 %r575, [%rd692];
ld.param.u32 %r576, [%rd1+120];
add.s32 %r577, %r576, %r62;
cvt.u64.u32 %rd693, %r577;
add.s64 %rd694, %rd691, %rd693;
ld.shared.u8 %rs66, [%rd694];
mul.wide.u16 %r578, %rs66, 256;
or.b32 %r579, %r578, %r575;
add.s32 %r580, %r577, %r576;
cvt.u64.u32 %rd695, %r580;
add.s64 %rd696, %rd691, %rd695;
ld.shared.u8 %r581, [%rd696];
shl.b32 %r582, %r581, 16;
or.b32 %r583, %r579, %r582;
add.s32 %r584, %r580, %r576;
cvt.u64.u32 %rd697, %r584;
add.s64 %rd698, %rd691, %rd697;
ld.shared.u8 %r585, [%rd698];
shl.b32 %r586, %r585, 24;
or.b32 %r587, %r583, %r586;
add.s64 %rd699, %rd28, %rd27;
st.global.u32 [%rd699], %r587;
LBB6_150:
add.s32 %r63, %r62, %r61;
setp.lt.u32 %p162, %r59, 3;
@%p162 bra LBB6_152;
cvt.u64.u32 %rd700, %r63;
mov.u64 %rd701, gpuferry_shared;
add.s64 %rd702, %rd701, %rd700;
ld.shared.u8 %r588, [%rd702];
ld.param.u32 %r589, [%rd1+120];
add.s32 %r590, %r589, %r63;
cvt.u64.u32 %rd703, %r590;
add.s64 %rd704, %rd701, %rd703;
ld.shared.u8 %rs67, [%rd704];
mul.wide.u16 %r591, %rs67, 256;
or.b32 %r592, %r591, %r588;
add.s32 %r593, %r590, %r589;
cvt.u64.u32 %rd705, %r593;
add.s64 %rd706, %rd701, %rd705;
ld.shared.u8 %r594, [%rd706];
shl.b32 %r595, %r594, 16;
or.b32 %r596, %r592, %r595;
add.s32 %r597, %r593, %r589;
cvt.u64.u32 %rd707, %r597;
add.s64 %rd708, %rd701, %rd707;
ld.shared.u8 %r598, [%rd708];
shl.b32 %r599, %r598, 24;
or.b32 %r600, %r596, %r599;
shl.b64 %rd709, %rd27, 1;
add.s64 %rd710, %rd709, %rd28;
st.global.u32 [%rd710], %r600;
LBB6_152:
add.s32 %r64, %r63, %r61;
setp.lt.u32 %p163, %r59, 4;
@%p163 bra LBB6_154;
cvt.u64.u32 %rd711, %r64;
mov.u64 %rd712, gpuferry_shared;
add.s64 %rd713, %rd712, %rd711;
ld.shared.u8 %r601, [%rd713];
ld.param.u32 %r602, [%rd1+120];
add.s32 %r603, %r602, %r64;
cvt.u64.u32 %rd714, %r603;
add.s64 %rd715, %rd712, %rd714;
ld.shared.u8 %rs68, [%rd715];
mul.wide.u16 %r604, %rs68, 256;
or.b32 %r605, %r604, %r601;
add.s32 %r606, %r603, %r602;
cvt.u64.u32 %rd716, %r606;
add.s64 %rd717, %rd712, %rd716;
ld.shared.u8 %r607, [%rd717];
shl.b32 %r608, %r607, 16;
or.b32 %r609, %r605, %r608;
add.s32 %r610, %r606, %r602;
cvt.u64.u32 %rd718, %r610;
add.s64 %rd719, %rd712, %rd718;
ld.shared.u8 %r611, [%rd719];
shl.b32 %r612, %r611, 24;
or.b32 %r613, %r609, %r612;
mul.lo.s64 %rd720, %rd27, 3;
add.s64 %rd721, %rd720, %rd28;
st.global.u32 [%rd721], %r613;
LBB6_154:
add.s32 %r65, %r64, %r61;
setp.lt.u32 %p164, %r59, 5;
@%p164 bra LBB6_156;
cvt.u64.u32 %rd722, %r65;
mov.u64 %rd723, gpuferry_shared;
add.s64 %rd724, %rd723, %rd722;
ld.shared.u8 %r614, [%rd724];
ld.param.u32 %r615, [%rd1+120];
add.s32 %r616, %r615, %r65;
cvt.u64.u32 %rd725, %r616;
add.s64 %rd726, %rd723, %rd725;
ld.shared.u8 %rs69, [%rd726];
mul.wide.u16 %r617, %rs69, 256;
or.b32 %r618, %r617, %r614;
add.s32 %r619, %r616, %r615;
cvt.u64.u32 %rd727, %r619;
add.s64 %rd728, %rd723, %rd727;
ld.shared.u8 %r620, [%rd728];
shl.b32 %r621, %r620, 16;
or.b32 %r622, %r618, %r621;
add.s32 %r623, %r619, %r615;
cvt.u64.u32 %rd729, %r623;
add.s64 %rd730, %rd723, %rd729;
ld.shared.u8 %r624, [%rd730];
shl.b32 %r625, %r624, 24;
or.b32 %r626, %r622, %r625;
shl.b64 %rd731, %rd27, 2;
add.s64 %rd732, %rd731, %rd28;
st.global.u32 [%rd732], %r626;
LBB6_156:
add.s32 %r66, %r65, %r61;
setp.lt.u32 %p165, %r59, 6;
@%p165 bra LBB6_158;
cvt.u64.u32 %rd733, %r66;
mov.u64 %rd734, gpuferry_shared;
add.s64 %rd735, %rd734, %rd733;
ld.shared.u8 %r627, [%rd735];
ld.param.u32 %r628, [%rd1+120];
add.s32 %r629, %r628, %r66;
cvt.u64.u32 %rd736, %r629;
add.s64 %rd737, %rd734, %rd736;
ld.shared.u8 %rs70, [%rd737];
mul.wide.u16 %r630, %rs70, 256;
or.b32 %r631, %r630, %r627;
add.s32 %r632, %r629, %r628;
cvt.u64.u32 %rd738, %r632;
add.s64 %rd739, %rd734, %rd738;
ld.shared.u8 %r633, [%rd739];
shl.b32 %r634, %r633, 16;
or.b32 %r635, %r631, %r634;
add.s32 %r636, %r632, %r628;
cvt.u64.u32 %rd740, %r636;
add.s64 %rd741, %rd734, %rd740;
ld.shared.u8 %r637, [%rd741];
shl.b32 %r638, %r637, 24;
or.b32 %r639, %r635, %r638;
mul.lo.s64 %rd742, %rd27, 5;
add.s64 %rd743, %rd742, %rd28;
st.global.u32 [%rd743], %r639;
LBB6_158:
add.s32 %r67, %r66, %r61;
setp.lt.u32 %p166, %r59, 7;
@%p166 bra LBB6_160;
cvt.u64.u32 %rd744, %r67;
mov.u64 %rd745, gpuferry_shared;
add.s64 %rd746, %rd745, %rd744;
ld.shared.u8 %r640, [%rd746];
ld.param.u32 %r641, [%rd1+120];
add.s32 %r642, %r641, %r67;
cvt.u64.u32 %rd747, %r642;
add.s64 %rd748, %rd745, %rd747;
ld.shared.u8 %rs71, [%rd748];
mul.wide.u16 %r643, %rs71, 256;
or.b32 %r644, %r643, %r640;
add.s32 %r645, %r642, %r641;
cvt.u64.u32 %rd749, %r645;
add.s64 %rd750, %rd745, %rd749;
ld.shared.u8 %r646, [%rd750];
shl.b32 %r647, %r646, 16;
or.b32 %r648, %r644, %r647;
add.s32 %r649, %r645, %r641;
cvt.u64.u32 %rd751, %r649;
add.s64 %rd752, %rd745, %rd751;
ld.shared.u8 %r650, [%rd752];
shl.b32 %r651, %r650, 24;
or.b32 %r652, %r648, %r651;
mul.lo.s64 %rd753, %rd27, 6;
add.s64 %rd754, %rd753, %rd28;
st.global.u32 [%rd754], %r652;
LBB6_160:
setp.lt.u32 %p167, %r59, 8;
@%p167 bra LBB6_330;
add.s32 %r68, %r67, %r61;
cvt.u64.u32 %rd755, %r68;
mov.u64 %rd756, gpuferry_shared;
add.s64 %rd757, %rd756, %rd755;
ld.shared.u8 %r653, [%rd757];
ld.param.u32 %r654, [%rd1+120];
add.s32 %r655, %r654, %r68;
cvt.u64.u32 %rd758, %r655;
add.s64 %rd759, %rd756, %rd758;
ld.shared.u8 %rs72, [%rd759];
mul.wide.u16 %r656, %rs72, 256;
or.b32 %r657, %r656, %r653;
add.s32 %r658, %r655, %r654;
cvt.u64.u32 %rd760, %r658;
add.s64 %rd761, %rd756, %rd760;
ld.shared.u8 %r659, [%rd761];
shl.b32 %r660, %r659, 16;
or.b32 %r661, %r657, %r660;
add.s32 %r662, %r658, %r654;
cvt.u64.u32 %rd762, %r662;
add.s64 %rd763, %rd756, %rd762;
ld.shared.u8 %r663, [%rd763];
shl.b32 %r664, %r663, 24;
or.b32 %r665, %r661, %r664;
mul.lo.s64 %rd764, %rd27, 7;
add.s64 %rd765, %rd764, %rd28;
st.global.u32 [%rd765], %r665;
bra.uni LBB6_330;
LBB6_331:
ret;
}
)ptx";
#pragma GCC diagnostic pop

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
