#pragma once

#include <gpuferry/version.hpp>

// Generated from kernels/ by `./run kernels`. Do not edit.
// Digest of the sources and of this PTX: b622e69259f43378cb6e01e71bd6c816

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
.param .align 8 .b8 gpuferry_copy_box_param_0[824]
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
.param .align 8 .b8 gpuferry_permute_param_0[904]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<73>;
.reg .b16 %rs<25>;
.reg .b32 %r<457>;
.reg .b64 %rd<377>;
mov.u32 %r434, %ctaid.x;
ld.param.u32 %r114, [gpuferry_permute_param_0+112];
setp.ge.u32 %p1, %r434, %r114;
@%p1 bra LBB6_110;
mov.b64 %rd58, gpuferry_permute_param_0;
mov.u64 %rd1, %rd58;
mov.u32 %r2, %nctaid.x;
mov.u32 %r3, %tid.x;
add.s64 %rd9, %rd1, 200;
mov.u32 %r115, 0;
bra.uni LBB6_2;
LBB6_108:
mul.lo.s64 %rd368, %rd375, 7;
add.s64 %rd369, %rd368, %rd376;
st.global.u32 [%rd369], %r456;
LBB6_109:
bar.sync 0;
add.s32 %r434, %r434, %r2;
ld.param.u32 %r433, [%rd1+112];
setp.lt.u32 %p72, %r434, %r433;
@%p72 bra LBB6_2;
bra.uni LBB6_110;
LBB6_2:
ld.param.u32 %r5, [%rd1+128];
setp.lt.u32 %p2, %r5, 2;
ld.param.u32 %r6, [%rd1+136];
mov.u32 %r435, %r115;
@%p2 bra LBB6_4;
div.u32 %r435, %r434, %r6;
LBB6_4:
setp.lt.u32 %p4, %r5, 3;
ld.param.u32 %r10, [%rd1+160];
mov.u32 %r438, %r115;
@%p4 bra LBB6_6;
div.u32 %r438, %r435, %r10;
LBB6_6:
mul.lo.s32 %r117, %r435, %r6;
sub.s32 %r118, %r434, %r117;
cvt.u64.u32 %rd59, %r118;
ld.param.u64 %rd3, [%rd1];
ld.param.u64 %rd4, [%rd1+56];
ld.param.u64 %rd60, [%rd1+152];
mul.lo.s64 %rd61, %rd60, %rd59;
add.s64 %rd5, %rd61, %rd3;
ld.param.u64 %rd62, [%rd1+144];
mul.lo.s64 %rd63, %rd62, %rd59;
add.s64 %rd6, %rd63, %rd4;
mul.lo.s32 %r121, %r438, %r10;
sub.s32 %r122, %r435, %r121;
cvt.u64.u32 %rd68, %r122;
ld.param.u64 %rd69, [%rd1+176];
mul.lo.s64 %rd70, %rd69, %rd68;
add.s64 %rd373, %rd5, %rd70;
ld.param.u64 %rd71, [%rd1+168];
mul.lo.s64 %rd72, %rd71, %rd68;
add.s64 %rd374, %rd6, %rd72;
@%p4 bra LBB6_11;
mov.u32 %r437, 2;
mov.u64 %rd372, %rd9;
bra.uni LBB6_8;
LBB6_10:
mul.lo.s32 %r127, %r439, %r21;
sub.s32 %r128, %r438, %r127;
cvt.u64.u32 %rd77, %r128;
ld.param.u64 %rd78, [%rd372];
mul.lo.s64 %rd79, %rd78, %rd77;
add.s64 %rd373, %rd79, %rd373;
ld.param.u64 %rd80, [%rd372+-8];
mul.lo.s64 %rd81, %rd80, %rd77;
add.s64 %rd374, %rd81, %rd374;
add.s64 %rd372, %rd372, 24;
setp.eq.s32 %p8, %r5, %r437;
mov.u32 %r438, %r439;
@%p8 bra LBB6_11;
LBB6_8:
.pragma "nounroll";
add.s32 %r437, %r437, 1;
setp.ge.u32 %p7, %r437, %r5;
ld.param.u32 %r21, [%rd372+-16];
mov.u32 %r439, 0;
@%p7 bra LBB6_10;
div.u32 %r439, %r438, %r21;
bra.uni LBB6_10;
LBB6_11:
ld.param.u32 %r119, [%rd1+24];
cvt.u64.u32 %rd65, %r119;
mul.wide.u32 %rd66, %r119, %r118;
ld.param.u64 %rd64, [%rd1+8];
sub.s64 %rd67, %rd64, %rd66;
setp.lt.u64 %p3, %rd67, %rd65;
cvt.u32.u64 %r120, %rd67;
selp.b32 %r9, %r120, %r119, %p3;
ld.param.u64 %rd73, [%rd1+64];
ld.param.u32 %r123, [%rd1+80];
cvt.u64.u32 %rd74, %r123;
mul.wide.u32 %rd75, %r123, %r122;
sub.s64 %rd76, %rd73, %rd75;
setp.lt.u64 %p6, %rd76, %rd74;
cvt.u32.u64 %r124, %rd76;
selp.b32 %r13, %r124, %r123, %p6;
ld.param.u32 %r129, [%rd1+28];
setp.eq.s32 %p9, %r129, 0;
selp.b32 %r130, 1, %r13, %p9;
mul.lo.s32 %r14, %r130, %r9;
selp.b32 %r15, %r13, 1, %p9;
ld.param.u32 %r131, [%rd1+84];
setp.eq.s32 %p10, %r131, 0;
selp.b32 %r16, %r9, 1, %p10;
selp.b32 %r132, 1, %r9, %p10;
mul.lo.s32 %r17, %r132, %r13;
ld.param.u32 %r133, [%rd1+120];
setp.eq.s32 %p11, %r133, 1;
@%p11 bra LBB6_12;
bra.uni LBB6_60;
LBB6_12:
shr.u32 %r237, %r14, 2;
ld.param.v2.u32 {%r238, %r239}, [%rd1+32];
shr.u32 %r25, %r3, %r238;
shl.b32 %r240, %r25, %r238;
sub.s32 %r241, %r3, %r240;
ld.param.u32 %r242, [%rd1+48];
setp.eq.s32 %p42, %r239, 0;
sub.s32 %r244, %r237, %r241;
sub.s32 %r245, %r15, %r25;
selp.b32 %r246, %r245, %r244, %p42;
setp.gt.u32 %p43, %r15, %r25;
setp.gt.u32 %p44, %r237, %r241;
add.s32 %r247, %r246, -1;
ld.param.v2.u32 {%r26, %r27}, [%rd1+40];
shr.u32 %r248, %r247, %r26;
add.s32 %r249, %r248, 1;
selp.b32 %r250, %r249, 0, %p44;
selp.b32 %r28, %r250, 0, %p43;
ld.param.u64 %rd185, [%rd1+16];
cvt.u64.u32 %rd187, %r25;
mul.lo.s64 %rd188, %rd185, %rd187;
mul.wide.u32 %rd189, %r241, 4;
add.s64 %rd190, %rd189, %rd373;
add.s64 %rd192, %rd190, %rd188;
setp.eq.s32 %p45, %r28, 0;
mov.u32 %r447, 0;
mov.u32 %r440, %r447;
@%p45 bra LBB6_14;
ld.global.cs.u32 %rd191, [%rd192];
cvt.u32.u64 %r440, %rd191;
LBB6_14:
selp.b64 %rd186, %rd185, 4, %p42;
shl.b64 %rd18, %rd186, %r26;
setp.lt.u32 %p46, %r28, 2;
add.s64 %rd194, %rd192, %rd18;
mov.u32 %r441, %r447;
@%p46 bra LBB6_16;
ld.global.cs.u32 %rd193, [%rd194];
cvt.u32.u64 %r441, %rd193;
LBB6_16:
setp.lt.u32 %p47, %r28, 3;
add.s64 %rd196, %rd194, %rd18;
mov.u32 %r442, %r447;
@%p47 bra LBB6_18;
ld.global.cs.u32 %rd195, [%rd196];
cvt.u32.u64 %r442, %rd195;
LBB6_18:
setp.lt.u32 %p48, %r28, 4;
add.s64 %rd198, %rd196, %rd18;
mov.u32 %r443, %r447;
@%p48 bra LBB6_20;
ld.global.cs.u32 %rd197, [%rd198];
cvt.u32.u64 %r443, %rd197;
LBB6_20:
setp.lt.u32 %p49, %r28, 5;
add.s64 %rd200, %rd198, %rd18;
mov.u32 %r444, %r447;
@%p49 bra LBB6_22;
ld.global.cs.u32 %rd199, [%rd200];
cvt.u32.u64 %r444, %rd199;
LBB6_22:
setp.lt.u32 %p50, %r28, 6;
add.s64 %rd202, %rd200, %rd18;
mov.u32 %r445, %r447;
@%p50 bra LBB6_24;
ld.global.cs.u32 %rd201, [%rd202];
cvt.u32.u64 %r445, %rd201;
LBB6_24:
setp.lt.u32 %p51, %r28, 7;
add.s64 %rd204, %rd202, %rd18;
mov.u32 %r446, %r447;
@%p51 bra LBB6_26;
ld.global.cs.u32 %rd203, [%rd204];
cvt.u32.u64 %r446, %rd203;
LBB6_26:
shl.b32 %r243, %r242, 2;
setp.lt.u32 %p52, %r28, 8;
@%p52 bra LBB6_28;
add.s64 %rd206, %rd204, %rd18;
ld.global.cs.u32 %rd205, [%rd206];
cvt.u32.u64 %r447, %rd205;
LBB6_28:
mul.lo.s32 %r30, %r241, %r243;
mad.lo.s32 %r47, %r27, %r25, %r30;
@%p45 bra LBB6_30;
cvt.u64.u32 %rd207, %r47;
mov.u64 %rd208, gpuferry_shared;
add.s64 %rd209, %rd208, %rd207;
st.shared.u8 [%rd209], %r440;
ld.param.u32 %r258, [%rd1+48];
add.s32 %r259, %r258, %r47;
shr.u32 %r260, %r440, 8;
cvt.u64.u32 %rd210, %r259;
add.s64 %rd211, %rd208, %rd210;
st.shared.u8 [%rd211], %r260;
add.s32 %r261, %r259, %r258;
shr.u32 %r262, %r440, 16;
cvt.u64.u32 %rd212, %r261;
add.s64 %rd213, %rd208, %rd212;
st.shared.u8 [%rd213], %r262;
add.s32 %r263, %r261, %r258;
shr.u32 %r264, %r440, 24;
cvt.u64.u32 %rd214, %r263;
add.s64 %rd215, %rd208, %rd214;
st.shared.u8 [%rd215], %r264;
LBB6_30:
selp.b32 %r29, %r27, %r243, %p42;
shl.b32 %r48, %r29, %r26;
add.s32 %r49, %r47, %r48;
@%p46 bra LBB6_32;
cvt.u64.u32 %rd216, %r49;
mov.u64 %rd217, gpuferry_shared;
add.s64 %rd218, %rd217, %rd216;
st.shared.u8 [%rd218], %r441;
ld.param.u32 %r265, [%rd1+48];
add.s32 %r266, %r265, %r49;
shr.u32 %r267, %r441, 8;
cvt.u64.u32 %rd219, %r266;
add.s64 %rd220, %rd217, %rd219;
st.shared.u8 [%rd220], %r267;
add.s32 %r268, %r266, %r265;
shr.u32 %r269, %r441, 16;
cvt.u64.u32 %rd221, %r268;
add.s64 %rd222, %rd217, %rd221;
st.shared.u8 [%rd222], %r269;
add.s32 %r270, %r268, %r265;
shr.u32 %r271, %r441, 24;
cvt.u64.u32 %rd223, %r270;
add.s64 %rd224, %rd217, %rd223;
st.shared.u8 [%rd224], %r271;
LBB6_32:
add.s32 %r50, %r49, %r48;
@%p47 bra LBB6_34;
cvt.u64.u32 %rd225, %r50;
mov.u64 %rd226, gpuferry_shared;
add.s64 %rd227, %rd226, %rd225;
st.shared.u8 [%rd227], %r442;
ld.param.u32 %r272, [%rd1+48];
add.s32 %r273, %r272, %r50;
shr.u32 %r274, %r442, 8;
cvt.u64.u32 %rd228, %r273;
add.s64 %rd229, %rd226, %rd228;
st.shared.u8 [%rd229], %r274;
add.s32 %r275, %r273, %r272;
shr.u32 %r276, %r442, 16;
cvt.u64.u32 %rd230, %r275;
add.s64 %rd231, %rd226, %rd230;
st.shared.u8 [%rd231], %r276;
add.s32 %r277, %r275, %r272;
shr.u32 %r278, %r442, 24;
cvt.u64.u32 %rd232, %r277;
add.s64 %rd233, %rd226, %rd232;
st.shared.u8 [%rd233], %r278;
LBB6_34:
add.s32 %r51, %r50, %r48;
@%p48 bra LBB6_36;
cvt.u64.u32 %rd234, %r51;
mov.u64 %rd235, gpuferry_shared;
add.s64 %rd236, %rd235, %rd234;
st.shared.u8 [%rd236], %r443;
ld.param.u32 %r279, [%rd1+48];
add.s32 %r280, %r279, %r51;
shr.u32 %r281, %r443, 8;
cvt.u64.u32 %rd237, %r280;
add.s64 %rd238, %rd235, %rd237;
st.shared.u8 [%rd238], %r281;
add.s32 %r282, %r280, %r279;
shr.u32 %r283, %r443, 16;
cvt.u64.u32 %rd239, %r282;
add.s64 %rd240, %rd235, %rd239;
st.shared.u8 [%rd240], %r283;
add.s32 %r284, %r282, %r279;
shr.u32 %r285, %r443, 24;
cvt.u64.u32 %rd241, %r284;
add.s64 %rd242, %rd235, %rd241;
st.shared.u8 [%rd242], %r285;
LBB6_36:
add.s32 %r52, %r51, %r48;
@%p49 bra LBB6_38;
cvt.u64.u32 %rd243, %r52;
mov.u64 %rd244, gpuferry_shared;
add.s64 %rd245, %rd244, %rd243;
st.shared.u8 [%rd245], %r444;
ld.param.u32 %r286, [%rd1+48];
add.s32 %r287, %r286, %r52;
shr.u32 %r288, %r444, 8;
cvt.u64.u32 %rd246, %r287;
add.s64 %rd247, %rd244, %rd246;
st.shared.u8 [%rd247], %r288;
add.s32 %r289, %r287, %r286;
shr.u32 %r290, %r444, 16;
cvt.u64.u32 %rd248, %r289;
add.s64 %rd249, %rd244, %rd248;
st.shared.u8 [%rd249], %r290;
add.s32 %r291, %r289, %r286;
shr.u32 %r292, %r444, 24;
cvt.u64.u32 %rd250, %r291;
add.s64 %rd251, %rd244, %rd250;
st.shared.u8 [%rd251], %r292;
LBB6_38:
add.s32 %r53, %r52, %r48;
@%p50 bra LBB6_40;
cvt.u64.u32 %rd252, %r53;
mov.u64 %rd253, gpuferry_shared;
add.s64 %rd254, %rd253, %rd252;
st.shared.u8 [%rd254], %r445;
ld.param.u32 %r293, [%rd1+48];
add.s32 %r294, %r293, %r53;
shr.u32 %r295, %r445, 8;
cvt.u64.u32 %rd255, %r294;
add.s64 %rd256, %rd253, %rd255;
st.shared.u8 [%rd256], %r295;
add.s32 %r296, %r294, %r293;
shr.u32 %r297, %r445, 16;
cvt.u64.u32 %rd257, %r296;
add.s64 %rd258, %rd253, %rd257;
st.shared.u8 [%rd258], %r297;
add.s32 %r298, %r296, %r293;
shr.u32 %r299, %r445, 24;
cvt.u64.u32 %rd259, %r298;
add.s64 %rd260, %rd253, %rd259;
st.shared.u8 [%rd260], %r299;
LBB6_40:
add.s32 %r54, %r53, %r48;
@%p51 bra LBB6_42;
cvt.u64.u32 %rd261, %r54;
mov.u64 %rd262, gpuferry_shared;
add.s64 %rd263, %rd262, %rd261;
st.shared.u8 [%rd263], %r446;
ld.param.u32 %r300, [%rd1+48];
add.s32 %r301, %r300, %r54;
shr.u32 %r302, %r446, 8;
cvt.u64.u32 %rd264, %r301;
add.s64 %rd265, %rd262, %rd264;
st.shared.u8 [%rd265], %r302;
add.s32 %r303, %r301, %r300;
shr.u32 %r304, %r446, 16;
cvt.u64.u32 %rd266, %r303;
add.s64 %rd267, %rd262, %rd266;
st.shared.u8 [%rd267], %r304;
add.s32 %r305, %r303, %r300;
shr.u32 %r306, %r446, 24;
cvt.u64.u32 %rd268, %r305;
add.s64 %rd269, %rd262, %rd268;
st.shared.u8 [%rd269], %r306;
LBB6_42:
shr.u32 %r24, %r17, 2;
@%p52 bra LBB6_44;
add.s32 %r55, %r54, %r48;
cvt.u64.u32 %rd270, %r55;
mov.u64 %rd271, gpuferry_shared;
add.s64 %rd272, %rd271, %rd270;
st.shared.u8 [%rd272], %r447;
ld.param.u32 %r307, [%rd1+48];
add.s32 %r308, %r307, %r55;
shr.u32 %r309, %r447, 8;
cvt.u64.u32 %rd273, %r308;
add.s64 %rd274, %rd271, %rd273;
st.shared.u8 [%rd274], %r309;
add.s32 %r310, %r308, %r307;
shr.u32 %r311, %r447, 16;
cvt.u64.u32 %rd275, %r310;
add.s64 %rd276, %rd271, %rd275;
st.shared.u8 [%rd276], %r311;
add.s32 %r312, %r310, %r307;
shr.u32 %r313, %r447, 24;
cvt.u64.u32 %rd277, %r312;
add.s64 %rd278, %rd271, %rd277;
st.shared.u8 [%rd278], %r313;
LBB6_44:
bar.sync 0;
ld.param.v2.u32 {%r314, %r315}, [%rd1+88];
shr.u32 %r316, %r3, %r314;
shl.b32 %r317, %r316, %r314;
sub.s32 %r318, %r3, %r317;
ld.param.u32 %r56, [%rd1+104];
shl.b32 %r319, %r56, 2;
setp.eq.s32 %p61, %r315, 0;
sub.s32 %r320, %r24, %r318;
sub.s32 %r321, %r16, %r316;
selp.b32 %r322, %r321, %r320, %p61;
setp.gt.u32 %p62, %r16, %r316;
setp.gt.u32 %p63, %r24, %r318;
add.s32 %r323, %r322, -1;
ld.param.v2.u32 {%r324, %r325}, [%rd1+96];
shr.u32 %r326, %r323, %r324;
add.s32 %r327, %r326, 1;
selp.b32 %r328, %r327, 0, %p63;
selp.b32 %r57, %r328, 0, %p62;
ld.param.u64 %rd279, [%rd1+72];
mul.lo.s32 %r330, %r318, %r319;
mad.lo.s32 %r58, %r325, %r316, %r330;
cvt.u64.u32 %rd281, %r316;
mul.lo.s64 %rd282, %rd279, %rd281;
mul.wide.u32 %rd283, %r318, 4;
add.s64 %rd284, %rd283, %rd374;
add.s64 %rd376, %rd284, %rd282;
setp.eq.s32 %p64, %r57, 0;
@%p64 bra LBB6_46;
cvt.u64.u32 %rd285, %r58;
mov.u64 %rd286, gpuferry_shared;
add.s64 %rd287, %rd286, %rd285;
ld.shared.u8 %r331, [%rd287];
add.s32 %r332, %r58, %r56;
cvt.u64.u32 %rd288, %r332;
add.s64 %rd289, %rd286, %rd288;
ld.shared.u8 %rs17, [%rd289];
mul.wide.u16 %r333, %rs17, 256;
or.b32 %r334, %r333, %r331;
add.s32 %r335, %r332, %r56;
cvt.u64.u32 %rd290, %r335;
add.s64 %rd291, %rd286, %rd290;
ld.shared.u8 %r336, [%rd291];
shl.b32 %r337, %r336, 16;
or.b32 %r338, %r334, %r337;
add.s32 %r339, %r335, %r56;
cvt.u64.u32 %rd292, %r339;
add.s64 %rd293, %rd286, %rd292;
ld.shared.u8 %r340, [%rd293];
shl.b32 %r341, %r340, 24;
or.b32 %r342, %r338, %r341;
st.global.u32 [%rd376], %r342;
LBB6_46:
selp.b64 %rd280, %rd279, 4, %p61;
selp.b32 %r329, %r325, %r319, %p61;
shl.b64 %rd375, %rd280, %r324;
shl.b32 %r59, %r329, %r324;
add.s32 %r60, %r58, %r59;
setp.lt.u32 %p65, %r57, 2;
@%p65 bra LBB6_48;
cvt.u64.u32 %rd294, %r60;
mov.u64 %rd295, gpuferry_shared;
add.s64 %rd296, %rd295, %rd294;
ld.shared.u8 %r343, [%rd296];
ld.param.u32 %r344, [%rd1+104];
add.s32 %r345, %r344, %r60;
cvt.u64.u32 %rd297, %r345;
add.s64 %rd298, %rd295, %rd297;
ld.shared.u8 %rs18, [%rd298];
mul.wide.u16 %r346, %rs18, 256;
or.b32 %r347, %r346, %r343;
add.s32 %r348, %r345, %r344;
cvt.u64.u32 %rd299, %r348;
add.s64 %rd300, %rd295, %rd299;
ld.shared.u8 %r349, [%rd300];
shl.b32 %r350, %r349, 16;
or.b32 %r351, %r347, %r350;
add.s32 %r352, %r348, %r344;
cvt.u64.u32 %rd301, %r352;
add.s64 %rd302, %rd295, %rd301;
ld.shared.u8 %r353, [%rd302];
shl.b32 %r354, %r353, 24;
or.b32 %r355, %r351, %r354;
add.s64 %rd303, %rd376, %rd375;
st.global.u32 [%rd303], %r355;
LBB6_48:
add.s32 %r61, %r60, %r59;
setp.lt.u32 %p66, %r57, 3;
@%p66 bra LBB6_50;
cvt.u64.u32 %rd304, %r61;
mov.u64 %rd305, gpuferry_shared;
add.s64 %rd306, %rd305, %rd304;
ld.shared.u8 %r356, [%rd306];
ld.param.u32 %r357, [%rd1+104];
add.s32 %r358, %r357, %r61;
cvt.u64.u32 %rd307, %r358;
add.s64 %rd308, %rd305, %rd307;
ld.shared.u8 %rs19, [%rd308];
mul.wide.u16 %r359, %rs19, 256;
or.b32 %r360, %r359, %r356;
add.s32 %r361, %r358, %r357;
cvt.u64.u32 %rd309, %r361;
add.s64 %rd310, %rd305, %rd309;
ld.shared.u8 %r362, [%rd310];
shl.b32 %r363, %r362, 16;
or.b32 %r364, %r360, %r363;
add.s32 %r365, %r361, %r357;
cvt.u64.u32 %rd311, %r365;
add.s64 %rd312, %rd305, %rd311;
ld.shared.u8 %r366, [%rd312];
shl.b32 %r367, %r366, 24;
or.b32 %r368, %r364, %r367;
shl.b64 %rd313, %rd375, 1;
add.s64 %rd314, %rd313, %rd376;
st.global.u32 [%rd314], %r368;
LBB6_50:
add.s32 %r62, %r61, %r59;
setp.lt.u32 %p67, %r57, 4;
@%p67 bra LBB6_52;
cvt.u64.u32 %rd315, %r62;
mov.u64 %rd316, gpuferry_shared;
add.s64 %rd317, %rd316, %rd315;
ld.shared.u8 %r369, [%rd317];
ld.param.u32 %r370, [%rd1+104];
add.s32 %r371, %r370, %r62;
cvt.u64.u32 %rd318, %r371;
add.s64 %rd319, %rd316, %rd318;
ld.shared.u8 %rs20, [%rd319];
mul.wide.u16 %r372, %rs20, 256;
or.b32 %r373, %r372, %r369;
add.s32 %r374, %r371, %r370;
cvt.u64.u32 %rd320, %r374;
add.s64 %rd321, %rd316, %rd320;
ld.shared.u8 %r375, [%rd321];
shl.b32 %r376, %r375, 16;
or.b32 %r377, %r373, %r376;
add.s32 %r378, %r374, %r370;
cvt.u64.u32 %rd322, %r378;
add.s64 %rd323, %rd316, %rd322;
ld.shared.u8 %r379, [%rd323];
shl.b32 %r380, %r379, 24;
or.b32 %r381, %r377, %r380;
mul.lo.s64 %rd324, %rd375, 3;
add.s64 %rd325, %rd324, %rd376;
st.global.u32 [%rd325], %r381;
LBB6_52:
add.s32 %r63, %r62, %r59;
setp.lt.u32 %p68, %r57, 5;
@%p68 bra LBB6_54;
cvt.u64.u32 %rd326, %r63;
mov.u64 %rd327, gpuferry_shared;
add.s64 %rd328, %rd327, %rd326;
ld.shared.u8 %r382, [%rd328];
ld.param.u32 %r383, [%rd1+104];
add.s32 %r384, %r383, %r63;
cvt.u64.u32 %rd329, %r384;
add.s64 %rd330, %rd327, %rd329;
ld.shared.u8 %rs21, [%rd330];
mul.wide.u16 %r385, %rs21, 256;
or.b32 %r386, %r385, %r382;
add.s32 %r387, %r384, %r383;
cvt.u64.u32 %rd331, %r387;
add.s64 %rd332, %rd327, %rd331;
ld.shared.u8 %r388, [%rd332];
shl.b32 %r389, %r388, 16;
or.b32 %r390, %r386, %r389;
add.s32 %r391, %r387, %r383;
cvt.u64.u32 %rd333, %r391;
add.s64 %rd334, %rd327, %rd333;
ld.shared.u8 %r392, [%rd334];
shl.b32 %r393, %r392, 24;
or.b32 %r394, %r390, %r393;
shl.b64 %rd335, %rd375, 2;
add.s64 %rd336, %rd335, %rd376;
st.global.u32 [%rd336], %r394;
LBB6_54:
add.s32 %r64, %r63, %r59;
setp.lt.u32 %p69, %r57, 6;
@%p69 bra LBB6_56;
cvt.u64.u32 %rd337, %r64;
mov.u64 %rd338, gpuferry_shared;
add.s64 %rd339, %rd338, %rd337;
ld.shared.u8 %r395, [%rd339];
ld.param.u32 %r396, [%rd1+104];
add.s32 %r397, %r396, %r64;
cvt.u64.u32 %rd340, %r397;
add.s64 %rd341, %rd338, %rd340;
ld.shared.u8 %rs22, [%rd341];
mul.wide.u16 %r398, %rs22, 256;
or.b32 %r399, %r398, %r395;
add.s32 %r400, %r397, %r396;
cvt.u64.u32 %rd342, %r400;
add.s64 %rd343, %rd338, %rd342;
ld.shared.u8 %r401, [%rd343];
shl.b32 %r402, %r401, 16;
or.b32 %r403, %r399, %r402;
add.s32 %r404, %r400, %r396;
cvt.u64.u32 %rd344, %r404;
add.s64 %rd345, %rd338, %rd344;
ld.shared.u8 %r405, [%rd345];
shl.b32 %r406, %r405, 24;
or.b32 %r407, %r403, %r406;
mul.lo.s64 %rd346, %rd375, 5;
add.s64 %rd347, %rd346, %rd376;
st.global.u32 [%rd347], %r407;
LBB6_56:
add.s32 %r65, %r64, %r59;
setp.lt.u32 %p70, %r57, 7;
@%p70 bra LBB6_58;
cvt.u64.u32 %rd348, %r65;
mov.u64 %rd349, gpuferry_shared;
add.s64 %rd350, %rd349, %rd348;
ld.shared.u8 %r408, [%rd350];
ld.param.u32 %r409, [%rd1+104];
add.s32 %r410, %r409, %r65;
cvt.u64.u32 %rd351, %r410;
add.s64 %rd352, %rd349, %rd351;
ld.shared.u8 %rs23, [%rd352];
mul.wide.u16 %r411, %rs23, 256;
or.b32 %r412, %r411, %r408;
add.s32 %r413, %r410, %r409;
cvt.u64.u32 %rd353, %r413;
add.s64 %rd354, %rd349, %rd353;
ld.shared.u8 %r414, [%rd354];
shl.b32 %r415, %r414, 16;
or.b32 %r416, %r412, %r415;
add.s32 %r417, %r413, %r409;
cvt.u64.u32 %rd355, %r417;
add.s64 %rd356, %rd349, %rd355;
ld.shared.u8 %r418, [%rd356];
shl.b32 %r419, %r418, 24;
or.b32 %r420, %r416, %r419;
mul.lo.s64 %rd357, %rd375, 6;
add.s64 %rd358, %rd357, %rd376;
st.global.u32 [%rd358], %r420;
LBB6_58:
setp.lt.u32 %p71, %r57, 8;
@%p71 bra LBB6_109;
add.s32 %r66, %r65, %r59;
cvt.u64.u32 %rd359, %r66;
mov.u64 %rd360, gpuferry_shared;
add.s64 %rd361, %rd360, %rd359;
ld.shared.u8 %r421, [%rd361];
ld.param.u32 %r422, [%rd1+104];
add.s32 %r423, %r422, %r66;
cvt.u64.u32 %rd362, %r423;
add.s64 %rd363, %rd360, %rd362;
ld.shared.u8 %rs24, [%rd363];
mul.wide.u16 %r424, %rs24, 256;
or.b32 %r425, %r424, %r421;
add.s32 %r426, %r423, %r422;
cvt.u64.u32 %rd364, %r426;
add.s64 %rd365, %rd360, %rd364;
ld.shared.u8 %r427, [%rd365];
shl.b32 %r428, %r427, 16;
or.b32 %r429, %r425, %r428;
add.s32 %r430, %r426, %r422;
cvt.u64.u32 %rd366, %r430;
add.s64 %rd367, %rd360, %rd366;
ld.shared.u8 %r431, [%rd367];
shl.b32 %r432, %r431, 24;
or.b32 %r456, %r429, %r432;
bra.uni LBB6_108;
LBB6_60:
shr.u32 %r135, %r14, 1;
ld.param.v2.u32 {%r136, %r137}, [%rd1+32];
shr.u32 %r69, %r3, %r136;
shl.b32 %r138, %r69, %r136;
sub.s32 %r139, %r3, %r138;
ld.param.u32 %r140, [%rd1+48];
setp.eq.s32 %p12, %r137, 0;
sub.s32 %r142, %r135, %r139;
sub.s32 %r143, %r15, %r69;
selp.b32 %r144, %r143, %r142, %p12;
setp.gt.u32 %p13, %r15, %r69;
setp.gt.u32 %p14, %r135, %r139;
add.s32 %r145, %r144, -1;
ld.param.v2.u32 {%r70, %r71}, [%rd1+40];
shr.u32 %r146, %r145, %r70;
add.s32 %r147, %r146, 1;
selp.b32 %r148, %r147, 0, %p14;
selp.b32 %r72, %r148, 0, %p13;
ld.param.u64 %rd82, [%rd1+16];
cvt.u64.u32 %rd84, %r69;
mul.lo.s64 %rd85, %rd82, %rd84;
mul.wide.u32 %rd86, %r139, 4;
add.s64 %rd87, %rd86, %rd373;
add.s64 %rd89, %rd87, %rd85;
setp.eq.s32 %p15, %r72, 0;
mov.u32 %r455, 0;
mov.u32 %r448, %r455;
@%p15 bra LBB6_62;
ld.global.cs.u32 %rd88, [%rd89];
cvt.u32.u64 %r448, %rd88;
LBB6_62:
selp.b64 %rd83, %rd82, 4, %p12;
shl.b64 %rd29, %rd83, %r70;
setp.lt.u32 %p16, %r72, 2;
add.s64 %rd91, %rd89, %rd29;
mov.u32 %r449, %r455;
@%p16 bra LBB6_64;
ld.global.cs.u32 %rd90, [%rd91];
cvt.u32.u64 %r449, %rd90;
LBB6_64:
setp.lt.u32 %p17, %r72, 3;
add.s64 %rd93, %rd91, %rd29;
mov.u32 %r450, %r455;
@%p17 bra LBB6_66;
ld.global.cs.u32 %rd92, [%rd93];
cvt.u32.u64 %r450, %rd92;
LBB6_66:
setp.lt.u32 %p18, %r72, 4;
add.s64 %rd95, %rd93, %rd29;
mov.u32 %r451, %r455;
@%p18 bra LBB6_68;
ld.global.cs.u32 %rd94, [%rd95];
cvt.u32.u64 %r451, %rd94;
LBB6_68:
setp.lt.u32 %p19, %r72, 5;
add.s64 %rd97, %rd95, %rd29;
mov.u32 %r452, %r455;
@%p19 bra LBB6_70;
ld.global.cs.u32 %rd96, [%rd97];
cvt.u32.u64 %r452, %rd96;
LBB6_70:
setp.lt.u32 %p20, %r72, 6;
add.s64 %rd99, %rd97, %rd29;
mov.u32 %r453, %r455;
@%p20 bra LBB6_72;
ld.global.cs.u32 %rd98, [%rd99];
cvt.u32.u64 %r453, %rd98;
LBB6_72:
setp.lt.u32 %p21, %r72, 7;
add.s64 %rd101, %rd99, %rd29;
mov.u32 %r454, %r455;
@%p21 bra LBB6_74;
ld.global.cs.u32 %rd100, [%rd101];
cvt.u32.u64 %r454, %rd100;
LBB6_74:
shl.b32 %r141, %r140, 1;
setp.lt.u32 %p22, %r72, 8;
@%p22 bra LBB6_76;
add.s64 %rd103, %rd101, %rd29;
ld.global.cs.u32 %rd102, [%rd103];
cvt.u32.u64 %r455, %rd102;
LBB6_76:
mul.lo.s32 %r74, %r139, %r141;
mad.lo.s32 %r91, %r71, %r69, %r74;
ld.param.u32 %r93, [%rd1+48];
mov.u64 %rd105, gpuferry_shared;
@%p15 bra LBB6_78;
cvt.u16.u32 %rs1, %r448;
cvt.u64.u32 %rd104, %r91;
add.s64 %rd38, %rd105, %rd104;
add.s32 %r156, %r93, %r91;
shr.u32 %r157, %r448, 16;
cvt.u16.u32 %rs2, %r157;
cvt.u64.u32 %rd106, %r156;
add.s64 %rd39, %rd105, %rd106;
st.shared.u16 [%rd38], %rs1;
st.shared.u16 [%rd39], %rs2;
LBB6_78:
selp.b32 %r73, %r71, %r141, %p12;
shl.b32 %r92, %r73, %r70;
add.s32 %r94, %r91, %r92;
@%p16 bra LBB6_80;
cvt.u16.u32 %rs3, %r449;
cvt.u64.u32 %rd107, %r94;
add.s64 %rd40, %rd105, %rd107;
add.s32 %r158, %r93, %r94;
shr.u32 %r159, %r449, 16;
cvt.u16.u32 %rs4, %r159;
cvt.u64.u32 %rd109, %r158;
add.s64 %rd41, %rd105, %rd109;
st.shared.u16 [%rd40], %rs3;
st.shared.u16 [%rd41], %rs4;
LBB6_80:
add.s32 %r95, %r94, %r92;
@%p17 bra LBB6_82;
cvt.u16.u32 %rs5, %r450;
cvt.u64.u32 %rd110, %r95;
add.s64 %rd42, %rd105, %rd110;
add.s32 %r160, %r93, %r95;
shr.u32 %r161, %r450, 16;
cvt.u16.u32 %rs6, %r161;
cvt.u64.u32 %rd112, %r160;
add.s64 %rd43, %rd105, %rd112;
st.shared.u16 [%rd42], %rs5;
st.shared.u16 [%rd43], %rs6;
LBB6_82:
add.s32 %r96, %r95, %r92;
@%p18 bra LBB6_84;
cvt.u16.u32 %rs7, %r451;
cvt.u64.u32 %rd113, %r96;
add.s64 %rd44, %rd105, %rd113;
add.s32 %r162, %r93, %r96;
shr.u32 %r163, %r451, 16;
cvt.u16.u32 %rs8, %r163;
cvt.u64.u32 %rd115, %r162;
add.s64 %rd45, %rd105, %rd115;
st.shared.u16 [%rd44], %rs7;
st.shared.u16 [%rd45], %rs8;
LBB6_84:
add.s32 %r97, %r96, %r92;
@%p19 bra LBB6_86;
cvt.u16.u32 %rs9, %r452;
cvt.u64.u32 %rd116, %r97;
add.s64 %rd46, %rd105, %rd116;
add.s32 %r164, %r93, %r97;
shr.u32 %r165, %r452, 16;
cvt.u16.u32 %rs10, %r165;
cvt.u64.u32 %rd118, %r164;
add.s64 %rd47, %rd105, %rd118;
st.shared.u16 [%rd46], %rs9;
st.shared.u16 [%rd47], %rs10;
LBB6_86:
add.s32 %r98, %r97, %r92;
@%p20 bra LBB6_88;
cvt.u16.u32 %rs11, %r453;
cvt.u64.u32 %rd119, %r98;
add.s64 %rd48, %rd105, %rd119;
add.s32 %r166, %r93, %r98;
shr.u32 %r167, %r453, 16;
cvt.u16.u32 %rs12, %r167;
cvt.u64.u32 %rd121, %r166;
add.s64 %rd49, %rd105, %rd121;
st.shared.u16 [%rd48], %rs11;
st.shared.u16 [%rd49], %rs12;
LBB6_88:
add.s32 %r99, %r98, %r92;
@%p21 bra LBB6_90;
cvt.u16.u32 %rs13, %r454;
cvt.u64.u32 %rd122, %r99;
add.s64 %rd50, %rd105, %rd122;
add.s32 %r168, %r93, %r99;
shr.u32 %r169, %r454, 16;
cvt.u16.u32 %rs14, %r169;
cvt.u64.u32 %rd124, %r168;
add.s64 %rd51, %rd105, %rd124;
st.shared.u16 [%rd50], %rs13;
st.shared.u16 [%rd51], %rs14;
LBB6_90:
shr.u32 %r68, %r17, 1;
@%p22 bra LBB6_92;
add.s32 %r170, %r99, %r92;
cvt.u16.u32 %rs15, %r455;
cvt.u64.u32 %rd125, %r170;
add.s64 %rd52, %rd105, %rd125;
add.s32 %r171, %r93, %r170;
shr.u32 %r172, %r455, 16;
cvt.u16.u32 %rs16, %r172;
cvt.u64.u32 %rd127, %r171;
add.s64 %rd53, %rd105, %rd127;
st.shared.u16 [%rd52], %rs15;
st.shared.u16 [%rd53], %rs16;
LBB6_92:
bar.sync 0;
ld.param.v2.u32 {%r173, %r174}, [%rd1+88];
shr.u32 %r175, %r3, %r173;
shl.b32 %r176, %r175, %r173;
sub.s32 %r177, %r3, %r176;
ld.param.u32 %r100, [%rd1+104];
shl.b32 %r178, %r100, 1;
setp.eq.s32 %p31, %r174, 0;
sub.s32 %r179, %r68, %r177;
sub.s32 %r180, %r16, %r175;
selp.b32 %r181, %r180, %r179, %p31;
setp.gt.u32 %p32, %r16, %r175;
setp.gt.u32 %p33, %r68, %r177;
add.s32 %r182, %r181, -1;
ld.param.v2.u32 {%r183, %r184}, [%rd1+96];
shr.u32 %r185, %r182, %r183;
add.s32 %r186, %r185, 1;
selp.b32 %r187, %r186, 0, %p33;
selp.b32 %r101, %r187, 0, %p32;
ld.param.u64 %rd128, [%rd1+72];
mul.lo.s32 %r189, %r177, %r178;
mad.lo.s32 %r102, %r184, %r175, %r189;
cvt.u64.u32 %rd130, %r175;
mul.lo.s64 %rd131, %rd128, %rd130;
mul.wide.u32 %rd132, %r177, 4;
add.s64 %rd133, %rd132, %rd374;
add.s64 %rd376, %rd133, %rd131;
setp.eq.s32 %p34, %r101, 0;
@%p34 bra LBB6_94;
cvt.u64.u32 %rd134, %r102;
add.s64 %rd136, %rd105, %rd134;
ld.shared.u16 %r190, [%rd136];
add.s32 %r191, %r102, %r100;
cvt.u64.u32 %rd137, %r191;
add.s64 %rd138, %rd105, %rd137;
ld.shared.u16 %r192, [%rd138];
shl.b32 %r193, %r192, 16;
or.b32 %r194, %r193, %r190;
st.global.u32 [%rd376], %r194;
LBB6_94:
selp.b64 %rd129, %rd128, 4, %p31;
selp.b32 %r188, %r184, %r178, %p31;
shl.b64 %rd375, %rd129, %r183;
shl.b32 %r103, %r188, %r183;
add.s32 %r104, %r102, %r103;
setp.lt.u32 %p35, %r101, 2;
@%p35 bra LBB6_96;
cvt.u64.u32 %rd139, %r104;
add.s64 %rd141, %rd105, %rd139;
ld.shared.u16 %r195, [%rd141];
ld.param.u32 %r196, [%rd1+104];
add.s32 %r197, %r196, %r104;
cvt.u64.u32 %rd142, %r197;
add.s64 %rd143, %rd105, %rd142;
ld.shared.u16 %r198, [%rd143];
shl.b32 %r199, %r198, 16;
or.b32 %r200, %r199, %r195;
add.s64 %rd144, %rd376, %rd375;
st.global.u32 [%rd144], %r200;
LBB6_96:
add.s32 %r105, %r104, %r103;
setp.lt.u32 %p36, %r101, 3;
@%p36 bra LBB6_98;
cvt.u64.u32 %rd145, %r105;
add.s64 %rd147, %rd105, %rd145;
ld.shared.u16 %r201, [%rd147];
ld.param.u32 %r202, [%rd1+104];
add.s32 %r203, %r202, %r105;
cvt.u64.u32 %rd148, %r203;
add.s64 %rd149, %rd105, %rd148;
ld.shared.u16 %r204, [%rd149];
shl.b32 %r205, %r204, 16;
or.b32 %r206, %r205, %r201;
shl.b64 %rd150, %rd375, 1;
add.s64 %rd151, %rd150, %rd376;
st.global.u32 [%rd151], %r206;
LBB6_98:
add.s32 %r106, %r105, %r103;
setp.lt.u32 %p37, %r101, 4;
@%p37 bra LBB6_100;
cvt.u64.u32 %rd152, %r106;
add.s64 %rd154, %rd105, %rd152;
ld.shared.u16 %r207, [%rd154];
ld.param.u32 %r208, [%rd1+104];
add.s32 %r209, %r208, %r106;
cvt.u64.u32 %rd155, %r209;
add.s64 %rd156, %rd105, %rd155;
ld.shared.u16 %r210, [%rd156];
shl.b32 %r211, %r210, 16;
or.b32 %r212, %r211, %r207;
mul.lo.s64 %rd157, %rd375, 3;
add.s64 %rd158, %rd157, %rd376;
st.global.u32 [%rd158], %r212;
LBB6_100:
add.s32 %r107, %r106, %r103;
setp.lt.u32 %p38, %r101, 5;
@%p38 bra LBB6_102;
cvt.u64.u32 %rd159, %r107;
add.s64 %rd161, %rd105, %rd159;
ld.shared.u16 %r213, [%rd161];
ld.param.u32 %r214, [%rd1+104];
add.s32 %r215, %r214, %r107;
cvt.u64.u32 %rd162, %r215;
add.s64 %rd163, %rd105, %rd162;
ld.shared.u16 %r216, [%rd163];
shl.b32 %r217, %r216, 16;
or.b32 %r218, %r217, %r213;
shl.b64 %rd164, %rd375, 2;
add.s64 %rd165, %rd164, %rd376;
st.global.u32 [%rd165], %r218;
LBB6_102:
add.s32 %r108, %r107, %r103;
setp.lt.u32 %p39, %r101, 6;
@%p39 bra LBB6_104;
cvt.u64.u32 %rd166, %r108;
add.s64 %rd168, %rd105, %rd166;
ld.shared.u16 %r219, [%rd168];
ld.param.u32 %r220, [%rd1+104];
add.s32 %r221, %r220, %r108;
cvt.u64.u32 %rd169, %r221;
add.s64 %rd170, %rd105, %rd169;
ld.shared.u16 %r222, [%rd170];
shl.b32 %r223, %r222, 16;
or.b32 %r224, %r223, %r219;
mul.lo.s64 %rd171, %rd375, 5;
add.s64 %rd172, %rd171, %rd376;
st.global.u32 [%rd172], %r224;
LBB6_104:
add.s32 %r109, %r108, %r103;
setp.lt.u32 %p40, %r101, 7;
@%p40 bra LBB6_106;
cvt.u64.u32 %rd173, %r109;
add.s64 %rd175, %rd105, %rd173;
ld.shared.u16 %r225, [%rd175];
ld.param.u32 %r226, [%rd1+104];
add.s32 %r227, %r226, %r109;
cvt.u64.u32 %rd176, %r227;
add.s64 %rd177, %rd105, %rd176;
ld.shared.u16 %r228, [%rd177];
shl.b32 %r229, %r228, 16;
or.b32 %r230, %r229, %r225;
mul.lo.s64 %rd178, %rd375, 6;
add.s64 %rd179, %rd178, %rd376;
st.global.u32 [%rd179], %r230;
LBB6_106:
setp.lt.u32 %p41, %r101, 8;
@%p41 bra LBB6_109;
add.s32 %r110, %r109, %r103;
cvt.u64.u32 %rd180, %r110;
add.s64 %rd182, %rd105, %rd180;
ld.shared.u16 %r231, [%rd182];
ld.param.u32 %r232, [%rd1+104];
add.s32 %r233, %r232, %r110;
cvt.u64.u32 %rd183, %r233;
add.s64 %rd184, %rd105, %rd183;
ld.shared.u16 %r234, [%rd184];
shl.b32 %r235, %r234, 16;
or.b32 %r456, %r235, %r231;
bra.uni LBB6_108;
LBB6_110:
ret;
}
.visible .entry gpuferry_copy_strided_1(
.param .align 8 .b8 gpuferry_copy_strided_1_param_0[2512]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<25>;
.reg .b16 %rs<29>;
.reg .b32 %r<86>;
.reg .b64 %rd<259>;
mov.u32 %r69, %ctaid.x;
ld.param.u32 %r43, [gpuferry_copy_strided_1_param_0+16];
setp.ge.u32 %p1, %r69, %r43;
@%p1 bra LBB7_33;
mov.b64 %rd51, gpuferry_copy_strided_1_param_0;
mov.u64 %rd1, %rd51;
mov.u32 %r2, %nctaid.x;
mov.u32 %r3, %tid.x;
add.s64 %rd8, %rd1, 1344;
add.s64 %rd28, %rd1, 64;
add.s64 %rd38, %rd1, 408;
add.s64 %rd41, %rd1, 704;
bra.uni LBB7_2;
LBB7_31:
bar.sync 0;
LBB7_32:
add.s32 %r69, %r69, %r2;
ld.param.u32 %r68, [%rd1+16];
setp.lt.u32 %p24, %r69, %r68;
@%p24 bra LBB7_2;
bra.uni LBB7_33;
LBB7_2:
.pragma "nounroll";
ld.param.u64 %rd241, [%rd1];
ld.param.u64 %rd242, [%rd1+8];
ld.param.u32 %r70, [%rd1+20];
setp.eq.s32 %p2, %r70, 0;
@%p2 bra LBB7_5;
mov.u64 %rd238, %rd8;
mov.u32 %r71, %r69;
LBB7_4:
.pragma "nounroll";
ld.param.v2.u32 {%r44, %r45}, [%rd238+-32];
mul.wide.u32 %rd52, %r45, %r71;
ld.param.v2.u32 {%r46, %r47}, [%rd238+-24];
shr.u64 %rd53, %rd52, %r46;
cvt.u32.u64 %r8, %rd53;
mul.lo.s32 %r48, %r44, %r8;
sub.s32 %r49, %r71, %r48;
mul.wide.u32 %rd54, %r49, %r47;
ld.param.u64 %rd55, [%rd238+-16];
min.u64 %rd56, %rd54, %rd55;
ld.param.u64 %rd57, [%rd238+-8];
mul.lo.s64 %rd58, %rd56, %rd57;
add.s64 %rd241, %rd58, %rd241;
ld.param.u64 %rd59, [%rd238];
mul.lo.s64 %rd60, %rd56, %rd59;
add.s64 %rd242, %rd60, %rd242;
add.s32 %r70, %r70, -1;
add.s64 %rd238, %rd238, 40;
setp.ne.s32 %p3, %r70, 0;
mov.u32 %r71, %r8;
@%p3 bra LBB7_4;
LBB7_5:
ld.param.u32 %r50, [%rd1+24];
setp.ne.s32 %p4, %r50, 0;
ld.param.u32 %r10, [%rd1+32];
@%p4 bra LBB7_15;
bra.uni LBB7_6;
LBB7_15:
setp.le.u32 %p5, %r10, %r3;
mov.u64 %rd237, gpuferry_shared;
@%p5 bra LBB7_24;
ld.param.u32 %r78, [%rd1+40];
setp.eq.s32 %p6, %r78, 0;
mov.u64 %rd251, 0;
mov.u64 %rd252, %rd251;
@%p6 bra LBB7_19;
mov.u64 %rd252, 0;
mov.u64 %rd248, %rd28;
mov.u32 %r79, %r3;
mov.u64 %rd251, %rd252;
LBB7_18:
.pragma "nounroll";
cvt.u64.u32 %rd63, %r79;
ld.param.u64 %rd64, [%rd248+-16];
mul.lo.s64 %rd65, %rd64, %rd63;
add.s64 %rd252, %rd65, %rd252;
ld.param.u64 %rd66, [%rd248+-8];
mul.lo.s64 %rd67, %rd66, %rd63;
add.s64 %rd251, %rd67, %rd251;
ld.param.u32 %r51, [%rd248];
mul.lo.s32 %r52, %r51, %r79;
shr.u32 %r79, %r52, 20;
add.s32 %r78, %r78, -1;
add.s64 %rd248, %rd248, 24;
setp.ne.s32 %p7, %r78, 0;
@%p7 bra LBB7_18;
LBB7_19:
add.s64 %rd37, %rd251, %rd242;
ld.param.u32 %r29, [%rd1+36];
setp.lt.u32 %p8, %r29, 8;
mov.u32 %r82, 0;
@%p8 bra LBB7_22;
mov.u32 %r81, 0;
mov.u64 %rd253, %rd38;
LBB7_21:
.pragma "nounroll";
ld.param.u64 %rd68, [%rd253+-112];
add.s64 %rd69, %rd68, %rd37;
ld.global.u8 %rs1, [%rd69];
ld.param.u64 %rd70, [%rd253+-96];
add.s64 %rd71, %rd70, %rd37;
ld.global.u8 %rs2, [%rd71];
ld.param.u64 %rd72, [%rd253+-80];
add.s64 %rd73, %rd72, %rd37;
ld.global.u8 %rs3, [%rd73];
ld.param.u64 %rd74, [%rd253+-64];
add.s64 %rd75, %rd74, %rd37;
ld.global.u8 %rs4, [%rd75];
ld.param.u64 %rd76, [%rd253+-48];
add.s64 %rd77, %rd76, %rd37;
ld.global.u8 %rs5, [%rd77];
ld.param.u64 %rd78, [%rd253+-32];
add.s64 %rd79, %rd78, %rd37;
ld.global.u8 %rs6, [%rd79];
ld.param.u64 %rd80, [%rd253+-16];
add.s64 %rd81, %rd80, %rd37;
ld.global.u8 %rs7, [%rd81];
ld.param.u64 %rd82, [%rd253];
add.s64 %rd83, %rd82, %rd37;
ld.global.u8 %rs8, [%rd83];
ld.param.u64 %rd84, [%rd253+-120];
add.s64 %rd85, %rd84, %rd252;
and.b64 %rd86, %rd85, 4294967295;
add.s64 %rd88, %rd237, %rd86;
st.shared.u8 [%rd88], %rs1;
ld.param.u64 %rd89, [%rd253+-104];
add.s64 %rd90, %rd89, %rd252;
and.b64 %rd91, %rd90, 4294967295;
add.s64 %rd92, %rd237, %rd91;
st.shared.u8 [%rd92], %rs2;
ld.param.u64 %rd93, [%rd253+-88];
add.s64 %rd94, %rd93, %rd252;
and.b64 %rd95, %rd94, 4294967295;
add.s64 %rd96, %rd237, %rd95;
st.shared.u8 [%rd96], %rs3;
ld.param.u64 %rd97, [%rd253+-72];
add.s64 %rd98, %rd97, %rd252;
and.b64 %rd99, %rd98, 4294967295;
add.s64 %rd100, %rd237, %rd99;
st.shared.u8 [%rd100], %rs4;
ld.param.u64 %rd101, [%rd253+-56];
add.s64 %rd102, %rd101, %rd252;
and.b64 %rd103, %rd102, 4294967295;
add.s64 %rd104, %rd237, %rd103;
st.shared.u8 [%rd104], %rs5;
ld.param.u64 %rd105, [%rd253+-40];
add.s64 %rd106, %rd105, %rd252;
and.b64 %rd107, %rd106, 4294967295;
add.s64 %rd108, %rd237, %rd107;
st.shared.u8 [%rd108], %rs6;
ld.param.u64 %rd109, [%rd253+-24];
add.s64 %rd110, %rd109, %rd252;
and.b64 %rd111, %rd110, 4294967295;
add.s64 %rd112, %rd237, %rd111;
st.shared.u8 [%rd112], %rs7;
ld.param.u64 %rd113, [%rd253+-8];
add.s64 %rd114, %rd113, %rd252;
and.b64 %rd115, %rd114, 4294967295;
add.s64 %rd116, %rd237, %rd115;
st.shared.u8 [%rd116], %rs8;
add.s32 %r82, %r81, 8;
add.s32 %r55, %r81, 16;
add.s64 %rd253, %rd253, 128;
setp.gt.u32 %p9, %r55, %r29;
mov.u32 %r81, %r82;
@%p9 bra LBB7_22;
bra.uni LBB7_21;
LBB7_22:
setp.ge.u32 %p10, %r82, %r29;
@%p10 bra LBB7_24;
LBB7_23:
.pragma "nounroll";
mul.wide.u32 %rd117, %r82, 16;
add.s64 %rd118, %rd1, %rd117;
ld.param.u64 %rd119, [%rd118+296];
add.s64 %rd120, %rd119, %rd37;
ld.global.u8 %rs9, [%rd120];
ld.param.u64 %rd121, [%rd118+312];
add.s64 %rd122, %rd121, %rd37;
ld.global.u8 %rs10, [%rd122];
ld.param.u64 %rd123, [%rd118+328];
add.s64 %rd124, %rd123, %rd37;
ld.global.u8 %rs11, [%rd124];
ld.param.u64 %rd125, [%rd118+344];
add.s64 %rd126, %rd125, %rd37;
ld.global.u8 %rs12, [%rd126];
ld.param.u64 %rd127, [%rd118+288];
add.s64 %rd128, %rd127, %rd252;
and.b64 %rd129, %rd128, 4294967295;
add.s64 %rd131, %rd237, %rd129;
st.shared.u8 [%rd131], %rs9;
ld.param.u64 %rd132, [%rd118+304];
add.s64 %rd133, %rd132, %rd252;
and.b64 %rd134, %rd133, 4294967295;
add.s64 %rd135, %rd237, %rd134;
st.shared.u8 [%rd135], %rs10;
ld.param.u64 %rd136, [%rd118+320];
add.s64 %rd137, %rd136, %rd252;
and.b64 %rd138, %rd137, 4294967295;
add.s64 %rd139, %rd237, %rd138;
st.shared.u8 [%rd139], %rs11;
ld.param.u64 %rd140, [%rd118+336];
add.s64 %rd141, %rd140, %rd252;
and.b64 %rd142, %rd141, 4294967295;
add.s64 %rd143, %rd237, %rd142;
st.shared.u8 [%rd143], %rs12;
add.s32 %r82, %r82, 4;
setp.lt.u32 %p11, %r82, %r29;
@%p11 bra LBB7_23;
LBB7_24:
bar.sync 0;
ld.param.u32 %r56, [%rd1+672];
setp.le.u32 %p12, %r56, %r3;
@%p12 bra LBB7_31;
ld.param.u32 %r83, [%rd1+680];
setp.eq.s32 %p13, %r83, 0;
mov.u64 %rd257, 0;
mov.u64 %rd258, %rd257;
@%p13 bra LBB7_28;
mov.u64 %rd258, 0;
mov.u64 %rd254, %rd41;
mov.u32 %r84, %r3;
mov.u64 %rd257, %rd258;
LBB7_27:
.pragma "nounroll";
cvt.u64.u32 %rd146, %r84;
ld.param.u64 %rd147, [%rd254+-16];
mul.lo.s64 %rd148, %rd147, %rd146;
add.s64 %rd258, %rd148, %rd258;
ld.param.u64 %rd149, [%rd254+-8];
mul.lo.s64 %rd150, %rd149, %rd146;
add.s64 %rd257, %rd150, %rd257;
ld.param.u32 %r57, [%rd254];
mul.lo.s32 %r58, %r57, %r84;
shr.u32 %r84, %r58, 20;
add.s32 %r83, %r83, -1;
add.s64 %rd254, %rd254, 24;
setp.ne.s32 %p14, %r83, 0;
@%p14 bra LBB7_27;
LBB7_28:
ld.param.u32 %r59, [%rd1+676];
setp.eq.s32 %p15, %r59, 0;
@%p15 bra LBB7_31;
add.s64 %rd50, %rd258, %rd241;
mov.u32 %r85, 0;
LBB7_30:
.pragma "nounroll";
mul.wide.u32 %rd151, %r85, 16;
add.s64 %rd152, %rd1, %rd151;
ld.param.u64 %rd153, [%rd152+936];
add.s64 %rd154, %rd153, %rd257;
and.b64 %rd155, %rd154, 4294967295;
add.s64 %rd157, %rd237, %rd155;
ld.shared.u8 %rs13, [%rd157];
ld.param.u64 %rd158, [%rd152+952];
add.s64 %rd159, %rd158, %rd257;
and.b64 %rd160, %rd159, 4294967295;
add.s64 %rd161, %rd237, %rd160;
ld.shared.u8 %rs14, [%rd161];
ld.param.u64 %rd162, [%rd152+968];
add.s64 %rd163, %rd162, %rd257;
and.b64 %rd164, %rd163, 4294967295;
add.s64 %rd165, %rd237, %rd164;
ld.shared.u8 %rs15, [%rd165];
ld.param.u64 %rd166, [%rd152+984];
add.s64 %rd167, %rd166, %rd257;
and.b64 %rd168, %rd167, 4294967295;
add.s64 %rd169, %rd237, %rd168;
ld.shared.u8 %rs16, [%rd169];
ld.param.u64 %rd170, [%rd152+928];
add.s64 %rd171, %rd170, %rd50;
st.global.u8 [%rd171], %rs13;
ld.param.u64 %rd172, [%rd152+944];
add.s64 %rd173, %rd172, %rd50;
st.global.u8 [%rd173], %rs14;
ld.param.u64 %rd174, [%rd152+960];
add.s64 %rd175, %rd174, %rd50;
st.global.u8 [%rd175], %rs15;
ld.param.u64 %rd176, [%rd152+976];
add.s64 %rd177, %rd176, %rd50;
st.global.u8 [%rd177], %rs16;
add.s32 %r85, %r85, 4;
ld.param.u32 %r61, [%rd1+676];
setp.lt.u32 %p16, %r85, %r61;
@%p16 bra LBB7_30;
bra.uni LBB7_31;
LBB7_6:
setp.le.u32 %p17, %r10, %r3;
@%p17 bra LBB7_32;
ld.param.u32 %r72, [%rd1+40];
setp.eq.s32 %p18, %r72, 0;
mov.u64 %rd246, 0;
mov.u64 %rd247, %rd246;
@%p18 bra LBB7_10;
mov.u64 %rd247, 0;
mov.u64 %rd243, %rd28;
mov.u32 %r73, %r3;
mov.u64 %rd246, %rd247;
LBB7_9:
.pragma "nounroll";
cvt.u64.u32 %rd180, %r73;
ld.param.u64 %rd181, [%rd243+-16];
mul.lo.s64 %rd182, %rd181, %rd180;
add.s64 %rd247, %rd182, %rd247;
ld.param.u64 %rd183, [%rd243+-8];
mul.lo.s64 %rd184, %rd183, %rd180;
add.s64 %rd246, %rd184, %rd246;
ld.param.u32 %r62, [%rd243];
mul.lo.s32 %r63, %r62, %r73;
shr.u32 %r73, %r63, 20;
add.s32 %r72, %r72, -1;
add.s64 %rd243, %rd243, 24;
setp.ne.s32 %p19, %r72, 0;
@%p19 bra LBB7_9;
LBB7_10:
add.s64 %rd26, %rd247, %rd241;
add.s64 %rd27, %rd246, %rd242;
ld.param.u32 %r74, [%rd1+36];
setp.lt.u32 %p20, %r74, 8;
mov.u32 %r77, 0;
@%p20 bra LBB7_13;
mov.u32 %r76, 0;
LBB7_12:
.pragma "nounroll";
mul.wide.u32 %rd185, %r76, 16;
add.s64 %rd186, %rd1, %rd185;
ld.param.u64 %rd187, [%rd186+296];
add.s64 %rd188, %rd187, %rd27;
ld.global.u8 %rs17, [%rd188];
ld.param.u64 %rd189, [%rd186+312];
add.s64 %rd190, %rd189, %rd27;
ld.global.u8 %rs18, [%rd190];
ld.param.u64 %rd191, [%rd186+328];
add.s64 %rd192, %rd191, %rd27;
ld.global.u8 %rs19, [%rd192];
ld.param.u64 %rd193, [%rd186+344];
add.s64 %rd194, %rd193, %rd27;
ld.global.u8 %rs20, [%rd194];
ld.param.u64 %rd195, [%rd186+360];
add.s64 %rd196, %rd195, %rd27;
ld.global.u8 %rs21, [%rd196];
ld.param.u64 %rd197, [%rd186+376];
add.s64 %rd198, %rd197, %rd27;
ld.global.u8 %rs22, [%rd198];
ld.param.u64 %rd199, [%rd186+392];
add.s64 %rd200, %rd199, %rd27;
ld.global.u8 %rs23, [%rd200];
ld.param.u64 %rd201, [%rd186+408];
add.s64 %rd202, %rd201, %rd27;
ld.global.u8 %rs24, [%rd202];
ld.param.u64 %rd203, [%rd186+288];
add.s64 %rd204, %rd203, %rd26;
st.global.u8 [%rd204], %rs17;
ld.param.u64 %rd205, [%rd186+304];
add.s64 %rd206, %rd205, %rd26;
st.global.u8 [%rd206], %rs18;
ld.param.u64 %rd207, [%rd186+320];
add.s64 %rd208, %rd207, %rd26;
st.global.u8 [%rd208], %rs19;
ld.param.u64 %rd209, [%rd186+336];
add.s64 %rd210, %rd209, %rd26;
st.global.u8 [%rd210], %rs20;
ld.param.u64 %rd211, [%rd186+352];
add.s64 %rd212, %rd211, %rd26;
st.global.u8 [%rd212], %rs21;
ld.param.u64 %rd213, [%rd186+368];
add.s64 %rd214, %rd213, %rd26;
st.global.u8 [%rd214], %rs22;
ld.param.u64 %rd215, [%rd186+384];
add.s64 %rd216, %rd215, %rd26;
st.global.u8 [%rd216], %rs23;
ld.param.u64 %rd217, [%rd186+400];
add.s64 %rd218, %rd217, %rd26;
st.global.u8 [%rd218], %rs24;
ld.param.u32 %r74, [%rd1+36];
add.s32 %r77, %r76, 8;
add.s32 %r66, %r76, 16;
setp.gt.u32 %p21, %r66, %r74;
mov.u32 %r76, %r77;
@%p21 bra LBB7_13;
bra.uni LBB7_12;
LBB7_13:
setp.ge.u32 %p22, %r77, %r74;
@%p22 bra LBB7_32;
LBB7_14:
.pragma "nounroll";
mul.wide.u32 %rd219, %r77, 16;
add.s64 %rd220, %rd1, %rd219;
ld.param.u64 %rd221, [%rd220+296];
add.s64 %rd222, %rd221, %rd27;
ld.global.u8 %rs25, [%rd222];
ld.param.u64 %rd223, [%rd220+312];
add.s64 %rd224, %rd223, %rd27;
ld.global.u8 %rs26, [%rd224];
ld.param.u64 %rd225, [%rd220+328];
add.s64 %rd226, %rd225, %rd27;
ld.global.u8 %rs27, [%rd226];
ld.param.u64 %rd227, [%rd220+344];
add.s64 %rd228, %rd227, %rd27;
ld.global.u8 %rs28, [%rd228];
ld.param.u64 %rd229, [%rd220+288];
add.s64 %rd230, %rd229, %rd26;
st.global.u8 [%rd230], %rs25;
ld.param.u64 %rd231, [%rd220+304];
add.s64 %rd232, %rd231, %rd26;
st.global.u8 [%rd232], %rs26;
ld.param.u64 %rd233, [%rd220+320];
add.s64 %rd234, %rd233, %rd26;
st.global.u8 [%rd234], %rs27;
ld.param.u64 %rd235, [%rd220+336];
add.s64 %rd236, %rd235, %rd26;
st.global.u8 [%rd236], %rs28;
add.s32 %r77, %r77, 4;
ld.param.u32 %r67, [%rd1+36];
setp.lt.u32 %p23, %r77, %r67;
@%p23 bra LBB7_14;
bra.uni LBB7_32;
LBB7_33:
ret;
}
.visible .entry gpuferry_copy_strided_2(
.param .align 8 .b8 gpuferry_copy_strided_2_param_0[2512]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<25>;
.reg .b16 %rs<29>;
.reg .b32 %r<85>;
.reg .b64 %rd<264>;
mov.u32 %r68, %ctaid.x;
ld.param.u32 %r67, [gpuferry_copy_strided_2_param_0+16];
setp.ge.u32 %p1, %r68, %r67;
@%p1 bra LBB8_33;
mov.b64 %rd58, gpuferry_copy_strided_2_param_0;
mov.u64 %rd1, %rd58;
mov.u32 %r2, %nctaid.x;
mov.u32 %r4, %tid.x;
add.s64 %rd9, %rd1, 1344;
add.s64 %rd32, %rd1, 64;
add.s64 %rd42, %rd1, 408;
add.s64 %rd45, %rd1, 704;
add.s64 %rd55, %rd1, 984;
bra.uni LBB8_2;
LBB8_31:
bar.sync 0;
ld.param.u32 %r67, [%rd1+16];
LBB8_32:
add.s32 %r68, %r68, %r2;
setp.lt.u32 %p24, %r68, %r67;
@%p24 bra LBB8_2;
bra.uni LBB8_33;
LBB8_2:
.pragma "nounroll";
ld.param.u64 %rd244, [%rd1];
ld.param.u64 %rd245, [%rd1+8];
ld.param.u32 %r69, [%rd1+20];
setp.eq.s32 %p2, %r69, 0;
@%p2 bra LBB8_5;
mov.u64 %rd241, %rd9;
mov.u32 %r70, %r68;
LBB8_4:
.pragma "nounroll";
ld.param.v2.u32 {%r46, %r47}, [%rd241+-32];
mul.wide.u32 %rd59, %r47, %r70;
ld.param.v2.u32 {%r48, %r49}, [%rd241+-24];
shr.u64 %rd60, %rd59, %r48;
cvt.u32.u64 %r10, %rd60;
mul.lo.s32 %r50, %r46, %r10;
sub.s32 %r51, %r70, %r50;
mul.wide.u32 %rd61, %r51, %r49;
ld.param.u64 %rd62, [%rd241+-16];
min.u64 %rd63, %rd61, %rd62;
ld.param.u64 %rd64, [%rd241+-8];
mul.lo.s64 %rd65, %rd63, %rd64;
add.s64 %rd244, %rd65, %rd244;
ld.param.u64 %rd66, [%rd241];
mul.lo.s64 %rd67, %rd63, %rd66;
add.s64 %rd245, %rd67, %rd245;
add.s32 %r69, %r69, -1;
add.s64 %rd241, %rd241, 40;
setp.ne.s32 %p3, %r69, 0;
mov.u32 %r70, %r10;
@%p3 bra LBB8_4;
LBB8_5:
ld.param.u32 %r52, [%rd1+24];
setp.ne.s32 %p4, %r52, 0;
ld.param.u32 %r12, [%rd1+32];
@%p4 bra LBB8_15;
bra.uni LBB8_6;
LBB8_15:
setp.le.u32 %p5, %r12, %r4;
mov.u64 %rd240, gpuferry_shared;
@%p5 bra LBB8_24;
ld.param.u32 %r76, [%rd1+40];
setp.eq.s32 %p6, %r76, 0;
mov.u64 %rd255, 0;
mov.u64 %rd256, %rd255;
@%p6 bra LBB8_19;
mov.u64 %rd256, 0;
mov.u64 %rd252, %rd32;
mov.u32 %r77, %r4;
mov.u64 %rd255, %rd256;
LBB8_18:
.pragma "nounroll";
cvt.u64.u32 %rd70, %r77;
ld.param.u64 %rd71, [%rd252+-16];
mul.lo.s64 %rd72, %rd71, %rd70;
add.s64 %rd256, %rd72, %rd256;
ld.param.u64 %rd73, [%rd252+-8];
mul.lo.s64 %rd74, %rd73, %rd70;
add.s64 %rd255, %rd74, %rd255;
ld.param.u32 %r53, [%rd252];
mul.lo.s32 %r54, %r53, %r77;
shr.u32 %r77, %r54, 20;
add.s32 %r76, %r76, -1;
add.s64 %rd252, %rd252, 24;
setp.ne.s32 %p7, %r76, 0;
@%p7 bra LBB8_18;
LBB8_19:
add.s64 %rd41, %rd255, %rd245;
ld.param.u32 %r29, [%rd1+36];
setp.lt.u32 %p8, %r29, 8;
mov.u32 %r80, 0;
@%p8 bra LBB8_22;
mov.u32 %r79, 0;
mov.u64 %rd257, %rd42;
LBB8_21:
.pragma "nounroll";
ld.param.u64 %rd75, [%rd257+-112];
add.s64 %rd76, %rd75, %rd41;
ld.global.u16 %rs1, [%rd76];
ld.param.u64 %rd77, [%rd257+-96];
add.s64 %rd78, %rd77, %rd41;
ld.global.u16 %rs2, [%rd78];
ld.param.u64 %rd79, [%rd257+-80];
add.s64 %rd80, %rd79, %rd41;
ld.global.u16 %rs3, [%rd80];
ld.param.u64 %rd81, [%rd257+-64];
add.s64 %rd82, %rd81, %rd41;
ld.global.u16 %rs4, [%rd82];
ld.param.u64 %rd83, [%rd257+-48];
add.s64 %rd84, %rd83, %rd41;
ld.global.u16 %rs5, [%rd84];
ld.param.u64 %rd85, [%rd257+-32];
add.s64 %rd86, %rd85, %rd41;
ld.global.u16 %rs6, [%rd86];
ld.param.u64 %rd87, [%rd257+-16];
add.s64 %rd88, %rd87, %rd41;
ld.global.u16 %rs7, [%rd88];
ld.param.u64 %rd89, [%rd257];
add.s64 %rd90, %rd89, %rd41;
ld.global.u16 %rs8, [%rd90];
ld.param.u64 %rd91, [%rd257+-120];
add.s64 %rd92, %rd91, %rd256;
and.b64 %rd93, %rd92, 4294967295;
add.s64 %rd95, %rd240, %rd93;
st.shared.u16 [%rd95], %rs1;
ld.param.u64 %rd96, [%rd257+-104];
add.s64 %rd97, %rd96, %rd256;
and.b64 %rd98, %rd97, 4294967295;
add.s64 %rd99, %rd240, %rd98;
st.shared.u16 [%rd99], %rs2;
ld.param.u64 %rd100, [%rd257+-88];
add.s64 %rd101, %rd100, %rd256;
and.b64 %rd102, %rd101, 4294967295;
add.s64 %rd103, %rd240, %rd102;
st.shared.u16 [%rd103], %rs3;
ld.param.u64 %rd104, [%rd257+-72];
add.s64 %rd105, %rd104, %rd256;
and.b64 %rd106, %rd105, 4294967295;
add.s64 %rd107, %rd240, %rd106;
st.shared.u16 [%rd107], %rs4;
ld.param.u64 %rd108, [%rd257+-56];
add.s64 %rd109, %rd108, %rd256;
and.b64 %rd110, %rd109, 4294967295;
add.s64 %rd111, %rd240, %rd110;
st.shared.u16 [%rd111], %rs5;
ld.param.u64 %rd112, [%rd257+-40];
add.s64 %rd113, %rd112, %rd256;
and.b64 %rd114, %rd113, 4294967295;
add.s64 %rd115, %rd240, %rd114;
st.shared.u16 [%rd115], %rs6;
ld.param.u64 %rd116, [%rd257+-24];
add.s64 %rd117, %rd116, %rd256;
and.b64 %rd118, %rd117, 4294967295;
add.s64 %rd119, %rd240, %rd118;
st.shared.u16 [%rd119], %rs7;
ld.param.u64 %rd120, [%rd257+-8];
add.s64 %rd121, %rd120, %rd256;
and.b64 %rd122, %rd121, 4294967295;
add.s64 %rd123, %rd240, %rd122;
st.shared.u16 [%rd123], %rs8;
add.s32 %r80, %r79, 8;
add.s32 %r57, %r79, 16;
add.s64 %rd257, %rd257, 128;
setp.gt.u32 %p9, %r57, %r29;
mov.u32 %r79, %r80;
@%p9 bra LBB8_22;
bra.uni LBB8_21;
LBB8_22:
setp.ge.u32 %p10, %r80, %r29;
@%p10 bra LBB8_24;
LBB8_23:
.pragma "nounroll";
mul.wide.u32 %rd124, %r80, 16;
add.s64 %rd125, %rd1, %rd124;
ld.param.u64 %rd126, [%rd125+296];
add.s64 %rd127, %rd126, %rd41;
ld.global.u16 %rs9, [%rd127];
ld.param.u64 %rd128, [%rd125+312];
add.s64 %rd129, %rd128, %rd41;
ld.global.u16 %rs10, [%rd129];
ld.param.u64 %rd130, [%rd125+328];
add.s64 %rd131, %rd130, %rd41;
ld.global.u16 %rs11, [%rd131];
ld.param.u64 %rd132, [%rd125+344];
add.s64 %rd133, %rd132, %rd41;
ld.global.u16 %rs12, [%rd133];
ld.param.u64 %rd134, [%rd125+288];
add.s64 %rd135, %rd134, %rd256;
and.b64 %rd136, %rd135, 4294967295;
add.s64 %rd138, %rd240, %rd136;
st.shared.u16 [%rd138], %rs9;
ld.param.u64 %rd139, [%rd125+304];
add.s64 %rd140, %rd139, %rd256;
and.b64 %rd141, %rd140, 4294967295;
add.s64 %rd142, %rd240, %rd141;
st.shared.u16 [%rd142], %rs10;
ld.param.u64 %rd143, [%rd125+320];
add.s64 %rd144, %rd143, %rd256;
and.b64 %rd145, %rd144, 4294967295;
add.s64 %rd146, %rd240, %rd145;
st.shared.u16 [%rd146], %rs11;
ld.param.u64 %rd147, [%rd125+336];
add.s64 %rd148, %rd147, %rd256;
and.b64 %rd149, %rd148, 4294967295;
add.s64 %rd150, %rd240, %rd149;
st.shared.u16 [%rd150], %rs12;
add.s32 %r80, %r80, 4;
setp.lt.u32 %p11, %r80, %r29;
@%p11 bra LBB8_23;
LBB8_24:
bar.sync 0;
ld.param.u32 %r58, [%rd1+672];
setp.le.u32 %p12, %r58, %r4;
@%p12 bra LBB8_31;
ld.param.u32 %r81, [%rd1+680];
setp.eq.s32 %p13, %r81, 0;
mov.u64 %rd261, 0;
mov.u64 %rd262, %rd261;
@%p13 bra LBB8_28;
mov.u64 %rd262, 0;
mov.u64 %rd258, %rd45;
mov.u32 %r82, %r4;
mov.u64 %rd261, %rd262;
LBB8_27:
.pragma "nounroll";
cvt.u64.u32 %rd153, %r82;
ld.param.u64 %rd154, [%rd258+-16];
mul.lo.s64 %rd155, %rd154, %rd153;
add.s64 %rd262, %rd155, %rd262;
ld.param.u64 %rd156, [%rd258+-8];
mul.lo.s64 %rd157, %rd156, %rd153;
add.s64 %rd261, %rd157, %rd261;
ld.param.u32 %r59, [%rd258];
mul.lo.s32 %r60, %r59, %r82;
shr.u32 %r82, %r60, 20;
add.s32 %r81, %r81, -1;
add.s64 %rd258, %rd258, 24;
setp.ne.s32 %p14, %r81, 0;
@%p14 bra LBB8_27;
LBB8_28:
ld.param.u32 %r40, [%rd1+676];
setp.eq.s32 %p15, %r40, 0;
@%p15 bra LBB8_31;
add.s64 %rd54, %rd262, %rd244;
mov.u32 %r83, 0;
mov.u64 %rd263, %rd55;
LBB8_30:
.pragma "nounroll";
ld.param.u64 %rd158, [%rd263+-48];
add.s64 %rd159, %rd158, %rd261;
and.b64 %rd160, %rd159, 4294967295;
add.s64 %rd162, %rd240, %rd160;
ld.shared.u16 %rs13, [%rd162];
ld.param.u64 %rd163, [%rd263+-32];
add.s64 %rd164, %rd163, %rd261;
and.b64 %rd165, %rd164, 4294967295;
add.s64 %rd166, %rd240, %rd165;
ld.shared.u16 %rs14, [%rd166];
ld.param.u64 %rd167, [%rd263+-16];
add.s64 %rd168, %rd167, %rd261;
and.b64 %rd169, %rd168, 4294967295;
add.s64 %rd170, %rd240, %rd169;
ld.shared.u16 %rs15, [%rd170];
ld.param.u64 %rd171, [%rd263];
add.s64 %rd172, %rd171, %rd261;
and.b64 %rd173, %rd172, 4294967295;
add.s64 %rd174, %rd240, %rd173;
ld.shared.u16 %rs16, [%rd174];
ld.param.u64 %rd175, [%rd263+-56];
add.s64 %rd176, %rd175, %rd54;
st.global.u16 [%rd176], %rs13;
ld.param.u64 %rd177, [%rd263+-40];
add.s64 %rd178, %rd177, %rd54;
st.global.u16 [%rd178], %rs14;
ld.param.u64 %rd179, [%rd263+-24];
add.s64 %rd180, %rd179, %rd54;
st.global.u16 [%rd180], %rs15;
ld.param.u64 %rd181, [%rd263+-8];
add.s64 %rd182, %rd181, %rd54;
st.global.u16 [%rd182], %rs16;
add.s32 %r83, %r83, 4;
add.s64 %rd263, %rd263, 64;
setp.lt.u32 %p16, %r83, %r40;
@%p16 bra LBB8_30;
bra.uni LBB8_31;
LBB8_6:
setp.le.u32 %p17, %r12, %r4;
@%p17 bra LBB8_32;
ld.param.u32 %r71, [%rd1+40];
setp.eq.s32 %p18, %r71, 0;
mov.u64 %rd249, 0;
mov.u64 %rd250, %rd249;
@%p18 bra LBB8_10;
mov.u64 %rd250, 0;
mov.u64 %rd246, %rd32;
mov.u32 %r72, %r4;
mov.u64 %rd249, %rd250;
LBB8_9:
.pragma "nounroll";
cvt.u64.u32 %rd185, %r72;
ld.param.u64 %rd186, [%rd246+-16];
mul.lo.s64 %rd187, %rd186, %rd185;
add.s64 %rd250, %rd187, %rd250;
ld.param.u64 %rd188, [%rd246+-8];
mul.lo.s64 %rd189, %rd188, %rd185;
add.s64 %rd249, %rd189, %rd249;
ld.param.u32 %r62, [%rd246];
mul.lo.s32 %r63, %r62, %r72;
shr.u32 %r72, %r63, 20;
add.s32 %r71, %r71, -1;
add.s64 %rd246, %rd246, 24;
setp.ne.s32 %p19, %r71, 0;
@%p19 bra LBB8_9;
LBB8_10:
add.s64 %rd27, %rd250, %rd244;
add.s64 %rd28, %rd249, %rd245;
ld.param.u32 %r18, [%rd1+36];
setp.lt.u32 %p20, %r18, 8;
mov.u32 %r75, 0;
@%p20 bra LBB8_13;
mov.u32 %r74, 0;
mov.u64 %rd251, %rd42;
LBB8_12:
.pragma "nounroll";
ld.param.u64 %rd190, [%rd251+-112];
add.s64 %rd191, %rd190, %rd28;
ld.global.u16 %rs17, [%rd191];
ld.param.u64 %rd192, [%rd251+-96];
add.s64 %rd193, %rd192, %rd28;
ld.global.u16 %rs18, [%rd193];
ld.param.u64 %rd194, [%rd251+-80];
add.s64 %rd195, %rd194, %rd28;
ld.global.u16 %rs19, [%rd195];
ld.param.u64 %rd196, [%rd251+-64];
add.s64 %rd197, %rd196, %rd28;
ld.global.u16 %rs20, [%rd197];
ld.param.u64 %rd198, [%rd251+-48];
add.s64 %rd199, %rd198, %rd28;
ld.global.u16 %rs21, [%rd199];
ld.param.u64 %rd200, [%rd251+-32];
add.s64 %rd201, %rd200, %rd28;
ld.global.u16 %rs22, [%rd201];
ld.param.u64 %rd202, [%rd251+-16];
add.s64 %rd203, %rd202, %rd28;
ld.global.u16 %rs23, [%rd203];
ld.param.u64 %rd204, [%rd251];
add.s64 %rd205, %rd204, %rd28;
ld.global.u16 %rs24, [%rd205];
ld.param.u64 %rd206, [%rd251+-120];
add.s64 %rd207, %rd206, %rd27;
st.global.u16 [%rd207], %rs17;
ld.param.u64 %rd208, [%rd251+-104];
add.s64 %rd209, %rd208, %rd27;
st.global.u16 [%rd209], %rs18;
ld.param.u64 %rd210, [%rd251+-88];
add.s64 %rd211, %rd210, %rd27;
st.global.u16 [%rd211], %rs19;
ld.param.u64 %rd212, [%rd251+-72];
add.s64 %rd213, %rd212, %rd27;
st.global.u16 [%rd213], %rs20;
ld.param.u64 %rd214, [%rd251+-56];
add.s64 %rd215, %rd214, %rd27;
st.global.u16 [%rd215], %rs21;
ld.param.u64 %rd216, [%rd251+-40];
add.s64 %rd217, %rd216, %rd27;
st.global.u16 [%rd217], %rs22;
ld.param.u64 %rd218, [%rd251+-24];
add.s64 %rd219, %rd218, %rd27;
st.global.u16 [%rd219], %rs23;
ld.param.u64 %rd220, [%rd251+-8];
add.s64 %rd221, %rd220, %rd27;
st.global.u16 [%rd221], %rs24;
add.s32 %r75, %r74, 8;
add.s32 %r66, %r74, 16;
add.s64 %rd251, %rd251, 128;
setp.gt.u32 %p21, %r66, %r18;
mov.u32 %r74, %r75;
@%p21 bra LBB8_13;
bra.uni LBB8_12;
LBB8_13:
setp.ge.u32 %p22, %r75, %r18;
@%p22 bra LBB8_32;
LBB8_14:
.pragma "nounroll";
mul.wide.u32 %rd222, %r75, 16;
add.s64 %rd223, %rd1, %rd222;
ld.param.u64 %rd224, [%rd223+296];
add.s64 %rd225, %rd224, %rd28;
ld.global.u16 %rs25, [%rd225];
ld.param.u64 %rd226, [%rd223+312];
add.s64 %rd227, %rd226, %rd28;
ld.global.u16 %rs26, [%rd227];
ld.param.u64 %rd228, [%rd223+328];
add.s64 %rd229, %rd228, %rd28;
ld.global.u16 %rs27, [%rd229];
ld.param.u64 %rd230, [%rd223+344];
add.s64 %rd231, %rd230, %rd28;
ld.global.u16 %rs28, [%rd231];
ld.param.u64 %rd232, [%rd223+288];
add.s64 %rd233, %rd232, %rd27;
st.global.u16 [%rd233], %rs25;
ld.param.u64 %rd234, [%rd223+304];
add.s64 %rd235, %rd234, %rd27;
st.global.u16 [%rd235], %rs26;
ld.param.u64 %rd236, [%rd223+320];
add.s64 %rd237, %rd236, %rd27;
st.global.u16 [%rd237], %rs27;
ld.param.u64 %rd238, [%rd223+336];
add.s64 %rd239, %rd238, %rd27;
st.global.u16 [%rd239], %rs28;
add.s32 %r75, %r75, 4;
setp.lt.u32 %p23, %r75, %r18;
@%p23 bra LBB8_14;
bra.uni LBB8_32;
LBB8_33:
ret;
}
.visible .entry gpuferry_copy_strided_4(
.param .align 8 .b8 gpuferry_copy_strided_4_param_0[2512]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<25>;
.reg .b32 %r<114>;
.reg .b64 %rd<259>;
mov.u32 %r97, %ctaid.x;
ld.param.u32 %r43, [gpuferry_copy_strided_4_param_0+16];
setp.ge.u32 %p1, %r97, %r43;
@%p1 bra LBB9_33;
mov.b64 %rd51, gpuferry_copy_strided_4_param_0;
mov.u64 %rd1, %rd51;
mov.u32 %r2, %nctaid.x;
mov.u32 %r3, %tid.x;
add.s64 %rd8, %rd1, 1344;
add.s64 %rd28, %rd1, 64;
add.s64 %rd38, %rd1, 408;
add.s64 %rd41, %rd1, 704;
bra.uni LBB9_2;
LBB9_31:
bar.sync 0;
LBB9_32:
add.s32 %r97, %r97, %r2;
ld.param.u32 %r96, [%rd1+16];
setp.lt.u32 %p24, %r97, %r96;
@%p24 bra LBB9_2;
bra.uni LBB9_33;
LBB9_2:
.pragma "nounroll";
ld.param.u64 %rd241, [%rd1];
ld.param.u64 %rd242, [%rd1+8];
ld.param.u32 %r98, [%rd1+20];
setp.eq.s32 %p2, %r98, 0;
@%p2 bra LBB9_5;
mov.u64 %rd238, %rd8;
mov.u32 %r99, %r97;
LBB9_4:
.pragma "nounroll";
ld.param.v2.u32 {%r44, %r45}, [%rd238+-32];
mul.wide.u32 %rd52, %r45, %r99;
ld.param.v2.u32 {%r46, %r47}, [%rd238+-24];
shr.u64 %rd53, %rd52, %r46;
cvt.u32.u64 %r8, %rd53;
mul.lo.s32 %r48, %r44, %r8;
sub.s32 %r49, %r99, %r48;
mul.wide.u32 %rd54, %r49, %r47;
ld.param.u64 %rd55, [%rd238+-16];
min.u64 %rd56, %rd54, %rd55;
ld.param.u64 %rd57, [%rd238+-8];
mul.lo.s64 %rd58, %rd56, %rd57;
add.s64 %rd241, %rd58, %rd241;
ld.param.u64 %rd59, [%rd238];
mul.lo.s64 %rd60, %rd56, %rd59;
add.s64 %rd242, %rd60, %rd242;
add.s32 %r98, %r98, -1;
add.s64 %rd238, %rd238, 40;
setp.ne.s32 %p3, %r98, 0;
mov.u32 %r99, %r8;
@%p3 bra LBB9_4;
LBB9_5:
ld.param.u32 %r50, [%rd1+24];
setp.ne.s32 %p4, %r50, 0;
ld.param.u32 %r10, [%rd1+32];
@%p4 bra LBB9_15;
bra.uni LBB9_6;
LBB9_15:
setp.le.u32 %p5, %r10, %r3;
mov.u64 %rd237, gpuferry_shared;
@%p5 bra LBB9_24;
ld.param.u32 %r106, [%rd1+40];
setp.eq.s32 %p6, %r106, 0;
mov.u64 %rd251, 0;
mov.u64 %rd252, %rd251;
@%p6 bra LBB9_19;
mov.u64 %rd252, 0;
mov.u64 %rd248, %rd28;
mov.u32 %r107, %r3;
mov.u64 %rd251, %rd252;
LBB9_18:
.pragma "nounroll";
cvt.u64.u32 %rd63, %r107;
ld.param.u64 %rd64, [%rd248+-16];
mul.lo.s64 %rd65, %rd64, %rd63;
add.s64 %rd252, %rd65, %rd252;
ld.param.u64 %rd66, [%rd248+-8];
mul.lo.s64 %rd67, %rd66, %rd63;
add.s64 %rd251, %rd67, %rd251;
ld.param.u32 %r51, [%rd248];
mul.lo.s32 %r52, %r51, %r107;
shr.u32 %r107, %r52, 20;
add.s32 %r106, %r106, -1;
add.s64 %rd248, %rd248, 24;
setp.ne.s32 %p7, %r106, 0;
@%p7 bra LBB9_18;
LBB9_19:
add.s64 %rd37, %rd251, %rd242;
ld.param.u32 %r29, [%rd1+36];
setp.lt.u32 %p8, %r29, 8;
mov.u32 %r110, 0;
@%p8 bra LBB9_22;
mov.u32 %r109, 0;
mov.u64 %rd253, %rd38;
LBB9_21:
.pragma "nounroll";
ld.param.u64 %rd68, [%rd253+-112];
add.s64 %rd69, %rd68, %rd37;
ld.global.u32 %r55, [%rd69];
ld.param.u64 %rd70, [%rd253+-96];
add.s64 %rd71, %rd70, %rd37;
ld.global.u32 %r56, [%rd71];
ld.param.u64 %rd72, [%rd253+-80];
add.s64 %rd73, %rd72, %rd37;
ld.global.u32 %r57, [%rd73];
ld.param.u64 %rd74, [%rd253+-64];
add.s64 %rd75, %rd74, %rd37;
ld.global.u32 %r58, [%rd75];
ld.param.u64 %rd76, [%rd253+-48];
add.s64 %rd77, %rd76, %rd37;
ld.global.u32 %r59, [%rd77];
ld.param.u64 %rd78, [%rd253+-32];
add.s64 %rd79, %rd78, %rd37;
ld.global.u32 %r60, [%rd79];
ld.param.u64 %rd80, [%rd253+-16];
add.s64 %rd81, %rd80, %rd37;
ld.global.u32 %r61, [%rd81];
ld.param.u64 %rd82, [%rd253];
add.s64 %rd83, %rd82, %rd37;
ld.global.u32 %r62, [%rd83];
ld.param.u64 %rd84, [%rd253+-120];
add.s64 %rd85, %rd84, %rd252;
and.b64 %rd86, %rd85, 4294967295;
add.s64 %rd88, %rd237, %rd86;
st.shared.u32 [%rd88], %r55;
ld.param.u64 %rd89, [%rd253+-104];
add.s64 %rd90, %rd89, %rd252;
and.b64 %rd91, %rd90, 4294967295;
add.s64 %rd92, %rd237, %rd91;
st.shared.u32 [%rd92], %r56;
ld.param.u64 %rd93, [%rd253+-88];
add.s64 %rd94, %rd93, %rd252;
and.b64 %rd95, %rd94, 4294967295;
add.s64 %rd96, %rd237, %rd95;
st.shared.u32 [%rd96], %r57;
ld.param.u64 %rd97, [%rd253+-72];
add.s64 %rd98, %rd97, %rd252;
and.b64 %rd99, %rd98, 4294967295;
add.s64 %rd100, %rd237, %rd99;
st.shared.u32 [%rd100], %r58;
ld.param.u64 %rd101, [%rd253+-56];
add.s64 %rd102, %rd101, %rd252;
and.b64 %rd103, %rd102, 4294967295;
add.s64 %rd104, %rd237, %rd103;
st.shared.u32 [%rd104], %r59;
ld.param.u64 %rd105, [%rd253+-40];
add.s64 %rd106, %rd105, %rd252;
and.b64 %rd107, %rd106, 4294967295;
add.s64 %rd108, %rd237, %rd107;
st.shared.u32 [%rd108], %r60;
ld.param.u64 %rd109, [%rd253+-24];
add.s64 %rd110, %rd109, %rd252;
and.b64 %rd111, %rd110, 4294967295;
add.s64 %rd112, %rd237, %rd111;
st.shared.u32 [%rd112], %r61;
ld.param.u64 %rd113, [%rd253+-8];
add.s64 %rd114, %rd113, %rd252;
and.b64 %rd115, %rd114, 4294967295;
add.s64 %rd116, %rd237, %rd115;
st.shared.u32 [%rd116], %r62;
add.s32 %r110, %r109, 8;
add.s32 %r63, %r109, 16;
add.s64 %rd253, %rd253, 128;
setp.gt.u32 %p9, %r63, %r29;
mov.u32 %r109, %r110;
@%p9 bra LBB9_22;
bra.uni LBB9_21;
LBB9_22:
setp.ge.u32 %p10, %r110, %r29;
@%p10 bra LBB9_24;
LBB9_23:
.pragma "nounroll";
mul.wide.u32 %rd117, %r110, 16;
add.s64 %rd118, %rd1, %rd117;
ld.param.u64 %rd119, [%rd118+296];
add.s64 %rd120, %rd119, %rd37;
ld.global.u32 %r64, [%rd120];
ld.param.u64 %rd121, [%rd118+312];
add.s64 %rd122, %rd121, %rd37;
ld.global.u32 %r65, [%rd122];
ld.param.u64 %rd123, [%rd118+328];
add.s64 %rd124, %rd123, %rd37;
ld.global.u32 %r66, [%rd124];
ld.param.u64 %rd125, [%rd118+344];
add.s64 %rd126, %rd125, %rd37;
ld.global.u32 %r67, [%rd126];
ld.param.u64 %rd127, [%rd118+288];
add.s64 %rd128, %rd127, %rd252;
and.b64 %rd129, %rd128, 4294967295;
add.s64 %rd131, %rd237, %rd129;
st.shared.u32 [%rd131], %r64;
ld.param.u64 %rd132, [%rd118+304];
add.s64 %rd133, %rd132, %rd252;
and.b64 %rd134, %rd133, 4294967295;
add.s64 %rd135, %rd237, %rd134;
st.shared.u32 [%rd135], %r65;
ld.param.u64 %rd136, [%rd118+320];
add.s64 %rd137, %rd136, %rd252;
and.b64 %rd138, %rd137, 4294967295;
add.s64 %rd139, %rd237, %rd138;
st.shared.u32 [%rd139], %r66;
ld.param.u64 %rd140, [%rd118+336];
add.s64 %rd141, %rd140, %rd252;
and.b64 %rd142, %rd141, 4294967295;
add.s64 %rd143, %rd237, %rd142;
st.shared.u32 [%rd143], %r67;
add.s32 %r110, %r110, 4;
setp.lt.u32 %p11, %r110, %r29;
@%p11 bra LBB9_23;
LBB9_24:
bar.sync 0;
ld.param.u32 %r68, [%rd1+672];
setp.le.u32 %p12, %r68, %r3;
@%p12 bra LBB9_31;
ld.param.u32 %r111, [%rd1+680];
setp.eq.s32 %p13, %r111, 0;
mov.u64 %rd257, 0;
mov.u64 %rd258, %rd257;
@%p13 bra LBB9_28;
mov.u64 %rd258, 0;
mov.u64 %rd254, %rd41;
mov.u32 %r112, %r3;
mov.u64 %rd257, %rd258;
LBB9_27:
.pragma "nounroll";
cvt.u64.u32 %rd146, %r112;
ld.param.u64 %rd147, [%rd254+-16];
mul.lo.s64 %rd148, %rd147, %rd146;
add.s64 %rd258, %rd148, %rd258;
ld.param.u64 %rd149, [%rd254+-8];
mul.lo.s64 %rd150, %rd149, %rd146;
add.s64 %rd257, %rd150, %rd257;
ld.param.u32 %r69, [%rd254];
mul.lo.s32 %r70, %r69, %r112;
shr.u32 %r112, %r70, 20;
add.s32 %r111, %r111, -1;
add.s64 %rd254, %rd254, 24;
setp.ne.s32 %p14, %r111, 0;
@%p14 bra LBB9_27;
LBB9_28:
ld.param.u32 %r71, [%rd1+676];
setp.eq.s32 %p15, %r71, 0;
@%p15 bra LBB9_31;
add.s64 %rd50, %rd258, %rd241;
mov.u32 %r113, 0;
LBB9_30:
.pragma "nounroll";
mul.wide.u32 %rd151, %r113, 16;
add.s64 %rd152, %rd1, %rd151;
ld.param.u64 %rd153, [%rd152+936];
add.s64 %rd154, %rd153, %rd257;
and.b64 %rd155, %rd154, 4294967295;
add.s64 %rd157, %rd237, %rd155;
ld.shared.u32 %r73, [%rd157];
ld.param.u64 %rd158, [%rd152+952];
add.s64 %rd159, %rd158, %rd257;
and.b64 %rd160, %rd159, 4294967295;
add.s64 %rd161, %rd237, %rd160;
ld.shared.u32 %r74, [%rd161];
ld.param.u64 %rd162, [%rd152+968];
add.s64 %rd163, %rd162, %rd257;
and.b64 %rd164, %rd163, 4294967295;
add.s64 %rd165, %rd237, %rd164;
ld.shared.u32 %r75, [%rd165];
ld.param.u64 %rd166, [%rd152+984];
add.s64 %rd167, %rd166, %rd257;
and.b64 %rd168, %rd167, 4294967295;
add.s64 %rd169, %rd237, %rd168;
ld.shared.u32 %r76, [%rd169];
ld.param.u64 %rd170, [%rd152+928];
add.s64 %rd171, %rd170, %rd50;
st.global.u32 [%rd171], %r73;
ld.param.u64 %rd172, [%rd152+944];
add.s64 %rd173, %rd172, %rd50;
st.global.u32 [%rd173], %r74;
ld.param.u64 %rd174, [%rd152+960];
add.s64 %rd175, %rd174, %rd50;
st.global.u32 [%rd175], %r75;
ld.param.u64 %rd176, [%rd152+976];
add.s64 %rd177, %rd176, %rd50;
st.global.u32 [%rd177], %r76;
add.s32 %r113, %r113, 4;
ld.param.u32 %r77, [%rd1+676];
setp.lt.u32 %p16, %r113, %r77;
@%p16 bra LBB9_30;
bra.uni LBB9_31;
LBB9_6:
setp.le.u32 %p17, %r10, %r3;
@%p17 bra LBB9_32;
ld.param.u32 %r100, [%rd1+40];
setp.eq.s32 %p18, %r100, 0;
mov.u64 %rd246, 0;
mov.u64 %rd247, %rd246;
@%p18 bra LBB9_10;
mov.u64 %rd247, 0;
mov.u64 %rd243, %rd28;
mov.u32 %r101, %r3;
mov.u64 %rd246, %rd247;
LBB9_9:
.pragma "nounroll";
cvt.u64.u32 %rd180, %r101;
ld.param.u64 %rd181, [%rd243+-16];
mul.lo.s64 %rd182, %rd181, %rd180;
add.s64 %rd247, %rd182, %rd247;
ld.param.u64 %rd183, [%rd243+-8];
mul.lo.s64 %rd184, %rd183, %rd180;
add.s64 %rd246, %rd184, %rd246;
ld.param.u32 %r78, [%rd243];
mul.lo.s32 %r79, %r78, %r101;
shr.u32 %r101, %r79, 20;
add.s32 %r100, %r100, -1;
add.s64 %rd243, %rd243, 24;
setp.ne.s32 %p19, %r100, 0;
@%p19 bra LBB9_9;
LBB9_10:
add.s64 %rd26, %rd247, %rd241;
add.s64 %rd27, %rd246, %rd242;
ld.param.u32 %r102, [%rd1+36];
setp.lt.u32 %p20, %r102, 8;
mov.u32 %r105, 0;
@%p20 bra LBB9_13;
mov.u32 %r104, 0;
LBB9_12:
.pragma "nounroll";
mul.wide.u32 %rd185, %r104, 16;
add.s64 %rd186, %rd1, %rd185;
ld.param.u64 %rd187, [%rd186+296];
add.s64 %rd188, %rd187, %rd27;
ld.global.u32 %r82, [%rd188];
ld.param.u64 %rd189, [%rd186+312];
add.s64 %rd190, %rd189, %rd27;
ld.global.u32 %r83, [%rd190];
ld.param.u64 %rd191, [%rd186+328];
add.s64 %rd192, %rd191, %rd27;
ld.global.u32 %r84, [%rd192];
ld.param.u64 %rd193, [%rd186+344];
add.s64 %rd194, %rd193, %rd27;
ld.global.u32 %r85, [%rd194];
ld.param.u64 %rd195, [%rd186+360];
add.s64 %rd196, %rd195, %rd27;
ld.global.u32 %r86, [%rd196];
ld.param.u64 %rd197, [%rd186+376];
add.s64 %rd198, %rd197, %rd27;
ld.global.u32 %r87, [%rd198];
ld.param.u64 %rd199, [%rd186+392];
add.s64 %rd200, %rd199, %rd27;
ld.global.u32 %r88, [%rd200];
ld.param.u64 %rd201, [%rd186+408];
add.s64 %rd202, %rd201, %rd27;
ld.global.u32 %r89, [%rd202];
ld.param.u64 %rd203, [%rd186+288];
add.s64 %rd204, %rd203, %rd26;
st.global.u32 [%rd204], %r82;
ld.param.u64 %rd205, [%rd186+304];
add.s64 %rd206, %rd205, %rd26;
st.global.u32 [%rd206], %r83;
ld.param.u64 %rd207, [%rd186+320];
add.s64 %rd208, %rd207, %rd26;
st.global.u32 [%rd208], %r84;
ld.param.u64 %rd209, [%rd186+336];
add.s64 %rd210, %rd209, %rd26;
st.global.u32 [%rd210], %r85;
ld.param.u64 %rd211, [%rd186+352];
add.s64 %rd212, %rd211, %rd26;
st.global.u32 [%rd212], %r86;
ld.param.u64 %rd213, [%rd186+368];
add.s64 %rd214, %rd213, %rd26;
st.global.u32 [%rd214], %r87;
ld.param.u64 %rd215, [%rd186+384];
add.s64 %rd216, %rd215, %rd26;
st.global.u32 [%rd216], %r88;
ld.param.u64 %rd217, [%rd186+400];
add.s64 %rd218, %rd217, %rd26;
st.global.u32 [%rd218], %r89;
ld.param.u32 %r102, [%rd1+36];
add.s32 %r105, %r104, 8;
add.s32 %r90, %r104, 16;
setp.gt.u32 %p21, %r90, %r102;
mov.u32 %r104, %r105;
@%p21 bra LBB9_13;
bra.uni LBB9_12;
LBB9_13:
setp.ge.u32 %p22, %r105, %r102;
@%p22 bra LBB9_32;
LBB9_14:
.pragma "nounroll";
mul.wide.u32 %rd219, %r105, 16;
add.s64 %rd220, %rd1, %rd219;
ld.param.u64 %rd221, [%rd220+296];
add.s64 %rd222, %rd221, %rd27;
ld.global.u32 %r91, [%rd222];
ld.param.u64 %rd223, [%rd220+312];
add.s64 %rd224, %rd223, %rd27;
ld.global.u32 %r92, [%rd224];
ld.param.u64 %rd225, [%rd220+328];
add.s64 %rd226, %rd225, %rd27;
ld.global.u32 %r93, [%rd226];
ld.param.u64 %rd227, [%rd220+344];
add.s64 %rd228, %rd227, %rd27;
ld.global.u32 %r94, [%rd228];
ld.param.u64 %rd229, [%rd220+288];
add.s64 %rd230, %rd229, %rd26;
st.global.u32 [%rd230], %r91;
ld.param.u64 %rd231, [%rd220+304];
add.s64 %rd232, %rd231, %rd26;
st.global.u32 [%rd232], %r92;
ld.param.u64 %rd233, [%rd220+320];
add.s64 %rd234, %rd233, %rd26;
st.global.u32 [%rd234], %r93;
ld.param.u64 %rd235, [%rd220+336];
add.s64 %rd236, %rd235, %rd26;
st.global.u32 [%rd236], %r94;
add.s32 %r105, %r105, 4;
ld.param.u32 %r95, [%rd1+36];
setp.lt.u32 %p23, %r105, %r95;
@%p23 bra LBB9_14;
bra.uni LBB9_32;
LBB9_33:
ret;
}
.visible .entry gpuferry_copy_strided_8(
.param .align 8 .b8 gpuferry_copy_strided_8_param_0[2512]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<21>;
.reg .b32 %r<68>;
.reg .b64 %rd<191>;
mov.u32 %r56, %ctaid.x;
ld.param.u32 %r3, [gpuferry_copy_strided_8_param_0+16];
setp.ge.u32 %p1, %r56, %r3;
@%p1 bra LBB10_29;
mov.b64 %rd58, gpuferry_copy_strided_8_param_0;
mov.u64 %rd1, %rd58;
mov.u32 %r2, %nctaid.x;
mov.u32 %r4, %tid.x;
add.s64 %rd9, %rd1, 1344;
add.s64 %rd32, %rd1, 64;
add.s64 %rd42, %rd1, 344;
add.s64 %rd45, %rd1, 704;
add.s64 %rd55, %rd1, 984;
ld.param.u64 %rd7, [%rd1];
ld.param.u64 %rd8, [%rd1+8];
ld.param.u32 %r5, [%rd1+20];
setp.eq.s32 %p2, %r5, 0;
bra.uni LBB10_2;
LBB10_27:
bar.sync 0;
LBB10_28:
add.s32 %r56, %r56, %r2;
setp.lt.u32 %p20, %r56, %r3;
@%p20 bra LBB10_2;
bra.uni LBB10_29;
LBB10_2:
.pragma "nounroll";
mov.u64 %rd171, %rd7;
mov.u64 %rd172, %rd8;
@%p2 bra LBB10_5;
mov.u64 %rd168, %rd9;
mov.u32 %r57, %r5;
mov.u64 %rd172, %rd8;
mov.u64 %rd171, %rd7;
mov.u32 %r58, %r56;
LBB10_4:
.pragma "nounroll";
ld.param.v2.u32 {%r39, %r40}, [%rd168+-32];
mul.wide.u32 %rd59, %r40, %r58;
ld.param.v2.u32 {%r41, %r42}, [%rd168+-24];
shr.u64 %rd60, %rd59, %r41;
cvt.u32.u64 %r10, %rd60;
mul.lo.s32 %r43, %r39, %r10;
sub.s32 %r44, %r58, %r43;
mul.wide.u32 %rd61, %r44, %r42;
ld.param.u64 %rd62, [%rd168+-16];
min.u64 %rd63, %rd61, %rd62;
ld.param.u64 %rd64, [%rd168+-8];
mul.lo.s64 %rd65, %rd63, %rd64;
add.s64 %rd171, %rd65, %rd171;
ld.param.u64 %rd66, [%rd168];
mul.lo.s64 %rd67, %rd63, %rd66;
add.s64 %rd172, %rd67, %rd172;
add.s32 %r57, %r57, -1;
add.s64 %rd168, %rd168, 40;
setp.ne.s32 %p3, %r57, 0;
mov.u32 %r58, %r10;
@%p3 bra LBB10_4;
LBB10_5:
ld.param.u32 %r45, [%rd1+24];
setp.ne.s32 %p4, %r45, 0;
ld.param.u32 %r12, [%rd1+32];
@%p4 bra LBB10_13;
bra.uni LBB10_6;
LBB10_13:
setp.le.u32 %p5, %r12, %r4;
mov.u64 %rd167, gpuferry_shared;
@%p5 bra LBB10_20;
ld.param.u32 %r62, [%rd1+40];
setp.eq.s32 %p6, %r62, 0;
mov.u64 %rd182, 0;
mov.u64 %rd183, %rd182;
@%p6 bra LBB10_17;
mov.u64 %rd183, 0;
mov.u64 %rd179, %rd32;
mov.u32 %r63, %r4;
mov.u64 %rd182, %rd183;
LBB10_16:
.pragma "nounroll";
cvt.u64.u32 %rd70, %r63;
ld.param.u64 %rd71, [%rd179+-16];
mul.lo.s64 %rd72, %rd71, %rd70;
add.s64 %rd183, %rd72, %rd183;
ld.param.u64 %rd73, [%rd179+-8];
mul.lo.s64 %rd74, %rd73, %rd70;
add.s64 %rd182, %rd74, %rd182;
ld.param.u32 %r46, [%rd179];
mul.lo.s32 %r47, %r46, %r63;
shr.u32 %r63, %r47, 20;
add.s32 %r62, %r62, -1;
add.s64 %rd179, %rd179, 24;
setp.ne.s32 %p7, %r62, 0;
@%p7 bra LBB10_16;
LBB10_17:
ld.param.u32 %r26, [%rd1+36];
setp.eq.s32 %p8, %r26, 0;
@%p8 bra LBB10_20;
add.s64 %rd41, %rd182, %rd172;
mov.u32 %r64, 0;
mov.u64 %rd184, %rd42;
LBB10_19:
.pragma "nounroll";
ld.param.u64 %rd75, [%rd184+-48];
add.s64 %rd76, %rd75, %rd41;
ld.global.u64 %rd77, [%rd76];
ld.param.u64 %rd78, [%rd184+-32];
add.s64 %rd79, %rd78, %rd41;
ld.global.u64 %rd80, [%rd79];
ld.param.u64 %rd81, [%rd184+-16];
add.s64 %rd82, %rd81, %rd41;
ld.global.u64 %rd83, [%rd82];
ld.param.u64 %rd84, [%rd184];
add.s64 %rd85, %rd84, %rd41;
ld.global.u64 %rd86, [%rd85];
ld.param.u64 %rd87, [%rd184+-56];
add.s64 %rd88, %rd87, %rd183;
and.b64 %rd89, %rd88, 4294967295;
add.s64 %rd91, %rd167, %rd89;
st.shared.u64 [%rd91], %rd77;
ld.param.u64 %rd92, [%rd184+-40];
add.s64 %rd93, %rd92, %rd183;
and.b64 %rd94, %rd93, 4294967295;
add.s64 %rd95, %rd167, %rd94;
st.shared.u64 [%rd95], %rd80;
ld.param.u64 %rd96, [%rd184+-24];
add.s64 %rd97, %rd96, %rd183;
and.b64 %rd98, %rd97, 4294967295;
add.s64 %rd99, %rd167, %rd98;
st.shared.u64 [%rd99], %rd83;
ld.param.u64 %rd100, [%rd184+-8];
add.s64 %rd101, %rd100, %rd183;
and.b64 %rd102, %rd101, 4294967295;
add.s64 %rd103, %rd167, %rd102;
st.shared.u64 [%rd103], %rd86;
add.s32 %r64, %r64, 4;
add.s64 %rd184, %rd184, 64;
setp.lt.u32 %p9, %r64, %r26;
@%p9 bra LBB10_19;
LBB10_20:
bar.sync 0;
ld.param.u32 %r49, [%rd1+672];
setp.le.u32 %p10, %r49, %r4;
@%p10 bra LBB10_27;
ld.param.u32 %r65, [%rd1+680];
setp.eq.s32 %p11, %r65, 0;
mov.u64 %rd188, 0;
mov.u64 %rd189, %rd188;
@%p11 bra LBB10_24;
mov.u64 %rd189, 0;
mov.u64 %rd185, %rd45;
mov.u32 %r66, %r4;
mov.u64 %rd188, %rd189;
LBB10_23:
.pragma "nounroll";
cvt.u64.u32 %rd106, %r66;
ld.param.u64 %rd107, [%rd185+-16];
mul.lo.s64 %rd108, %rd107, %rd106;
add.s64 %rd189, %rd108, %rd189;
ld.param.u64 %rd109, [%rd185+-8];
mul.lo.s64 %rd110, %rd109, %rd106;
add.s64 %rd188, %rd110, %rd188;
ld.param.u32 %r50, [%rd185];
mul.lo.s32 %r51, %r50, %r66;
shr.u32 %r66, %r51, 20;
add.s32 %r65, %r65, -1;
add.s64 %rd185, %rd185, 24;
setp.ne.s32 %p12, %r65, 0;
@%p12 bra LBB10_23;
LBB10_24:
ld.param.u32 %r34, [%rd1+676];
setp.eq.s32 %p13, %r34, 0;
@%p13 bra LBB10_27;
add.s64 %rd54, %rd189, %rd171;
mov.u32 %r67, 0;
mov.u64 %rd190, %rd55;
LBB10_26:
.pragma "nounroll";
ld.param.u64 %rd111, [%rd190+-48];
add.s64 %rd112, %rd111, %rd188;
and.b64 %rd113, %rd112, 4294967295;
add.s64 %rd115, %rd167, %rd113;
ld.shared.u64 %rd116, [%rd115];
ld.param.u64 %rd117, [%rd190+-32];
add.s64 %rd118, %rd117, %rd188;
and.b64 %rd119, %rd118, 4294967295;
add.s64 %rd120, %rd167, %rd119;
ld.shared.u64 %rd121, [%rd120];
ld.param.u64 %rd122, [%rd190+-16];
add.s64 %rd123, %rd122, %rd188;
and.b64 %rd124, %rd123, 4294967295;
add.s64 %rd125, %rd167, %rd124;
ld.shared.u64 %rd126, [%rd125];
ld.param.u64 %rd127, [%rd190];
add.s64 %rd128, %rd127, %rd188;
and.b64 %rd129, %rd128, 4294967295;
add.s64 %rd130, %rd167, %rd129;
ld.shared.u64 %rd131, [%rd130];
ld.param.u64 %rd132, [%rd190+-56];
add.s64 %rd133, %rd132, %rd54;
st.global.u64 [%rd133], %rd116;
ld.param.u64 %rd134, [%rd190+-40];
add.s64 %rd135, %rd134, %rd54;
st.global.u64 [%rd135], %rd121;
ld.param.u64 %rd136, [%rd190+-24];
add.s64 %rd137, %rd136, %rd54;
st.global.u64 [%rd137], %rd126;
ld.param.u64 %rd138, [%rd190+-8];
add.s64 %rd139, %rd138, %rd54;
st.global.u64 [%rd139], %rd131;
add.s32 %r67, %r67, 4;
add.s64 %rd190, %rd190, 64;
setp.lt.u32 %p14, %r67, %r34;
@%p14 bra LBB10_26;
bra.uni LBB10_27;
LBB10_6:
setp.le.u32 %p15, %r12, %r4;
@%p15 bra LBB10_28;
ld.param.u32 %r59, [%rd1+40];
setp.eq.s32 %p16, %r59, 0;
mov.u64 %rd176, 0;
mov.u64 %rd177, %rd176;
@%p16 bra LBB10_10;
mov.u64 %rd177, 0;
mov.u64 %rd173, %rd32;
mov.u32 %r60, %r4;
mov.u64 %rd176, %rd177;
LBB10_9:
.pragma "nounroll";
cvt.u64.u32 %rd142, %r60;
ld.param.u64 %rd143, [%rd173+-16];
mul.lo.s64 %rd144, %rd143, %rd142;
add.s64 %rd177, %rd144, %rd177;
ld.param.u64 %rd145, [%rd173+-8];
mul.lo.s64 %rd146, %rd145, %rd142;
add.s64 %rd176, %rd146, %rd176;
ld.param.u32 %r53, [%rd173];
mul.lo.s32 %r54, %r53, %r60;
shr.u32 %r60, %r54, 20;
add.s32 %r59, %r59, -1;
add.s64 %rd173, %rd173, 24;
setp.ne.s32 %p17, %r59, 0;
@%p17 bra LBB10_9;
LBB10_10:
ld.param.u32 %r18, [%rd1+36];
setp.eq.s32 %p18, %r18, 0;
@%p18 bra LBB10_28;
add.s64 %rd27, %rd177, %rd171;
add.s64 %rd28, %rd176, %rd172;
mov.u32 %r61, 0;
mov.u64 %rd178, %rd42;
LBB10_12:
.pragma "nounroll";
ld.param.u64 %rd147, [%rd178+-48];
add.s64 %rd148, %rd147, %rd28;
ld.global.u64 %rd149, [%rd148];
ld.param.u64 %rd150, [%rd178+-32];
add.s64 %rd151, %rd150, %rd28;
ld.global.u64 %rd152, [%rd151];
ld.param.u64 %rd153, [%rd178+-16];
add.s64 %rd154, %rd153, %rd28;
ld.global.u64 %rd155, [%rd154];
ld.param.u64 %rd156, [%rd178];
add.s64 %rd157, %rd156, %rd28;
ld.global.u64 %rd158, [%rd157];
ld.param.u64 %rd159, [%rd178+-56];
add.s64 %rd160, %rd159, %rd27;
st.global.u64 [%rd160], %rd149;
ld.param.u64 %rd161, [%rd178+-40];
add.s64 %rd162, %rd161, %rd27;
st.global.u64 [%rd162], %rd152;
ld.param.u64 %rd163, [%rd178+-24];
add.s64 %rd164, %rd163, %rd27;
st.global.u64 [%rd164], %rd155;
ld.param.u64 %rd165, [%rd178+-8];
add.s64 %rd166, %rd165, %rd27;
st.global.u64 [%rd166], %rd158;
add.s32 %r61, %r61, 4;
add.s64 %rd178, %rd178, 64;
setp.lt.u32 %p19, %r61, %r18;
@%p19 bra LBB10_12;
bra.uni LBB10_28;
LBB10_29:
ret;
}
.visible .entry gpuferry_copy_strided_16(
.param .align 8 .b8 gpuferry_copy_strided_16_param_0[2512]
)
.maxntid 1024, 1, 1
{
.reg .pred %p<21>;
.reg .b32 %r<66>;
.reg .b64 %rd<198>;
mov.u32 %r54, %ctaid.x;
ld.param.u32 %r3, [gpuferry_copy_strided_16_param_0+16];
setp.ge.u32 %p1, %r54, %r3;
@%p1 bra LBB11_29;
mov.b64 %rd51, gpuferry_copy_strided_16_param_0;
mov.u64 %rd1, %rd51;
mov.u32 %r2, %nctaid.x;
mov.u32 %r4, %tid.x;
add.s64 %rd8, %rd1, 1344;
add.s64 %rd28, %rd1, 64;
add.s64 %rd38, %rd1, 344;
add.s64 %rd41, %rd1, 704;
ld.param.u64 %rd6, [%rd1];
ld.param.u64 %rd7, [%rd1+8];
ld.param.u32 %r5, [%rd1+20];
setp.eq.s32 %p2, %r5, 0;
bra.uni LBB11_2;
LBB11_27:
bar.sync 0;
LBB11_28:
add.s32 %r54, %r54, %r2;
setp.lt.u32 %p20, %r54, %r3;
@%p20 bra LBB11_2;
bra.uni LBB11_29;
LBB11_2:
.pragma "nounroll";
mov.u64 %rd180, %rd6;
mov.u64 %rd181, %rd7;
@%p2 bra LBB11_5;
mov.u64 %rd177, %rd8;
mov.u32 %r55, %r5;
mov.u64 %rd181, %rd7;
mov.u64 %rd180, %rd6;
mov.u32 %r56, %r54;
LBB11_4:
.pragma "nounroll";
ld.param.v2.u32 {%r37, %r38}, [%rd177+-32];
mul.wide.u32 %rd52, %r38, %r56;
ld.param.v2.u32 {%r39, %r40}, [%rd177+-24];
shr.u64 %rd53, %rd52, %r39;
cvt.u32.u64 %r9, %rd53;
mul.lo.s32 %r41, %r37, %r9;
sub.s32 %r42, %r56, %r41;
mul.wide.u32 %rd54, %r42, %r40;
ld.param.u64 %rd55, [%rd177+-16];
min.u64 %rd56, %rd54, %rd55;
ld.param.u64 %rd57, [%rd177+-8];
mul.lo.s64 %rd58, %rd56, %rd57;
add.s64 %rd180, %rd58, %rd180;
ld.param.u64 %rd59, [%rd177];
mul.lo.s64 %rd60, %rd56, %rd59;
add.s64 %rd181, %rd60, %rd181;
add.s32 %r55, %r55, -1;
add.s64 %rd177, %rd177, 40;
setp.ne.s32 %p3, %r55, 0;
mov.u32 %r56, %r9;
@%p3 bra LBB11_4;
LBB11_5:
ld.param.u32 %r43, [%rd1+24];
setp.ne.s32 %p4, %r43, 0;
ld.param.u32 %r11, [%rd1+32];
@%p4 bra LBB11_13;
bra.uni LBB11_6;
LBB11_13:
setp.le.u32 %p5, %r11, %r4;
mov.u64 %rd176, gpuferry_shared;
@%p5 bra LBB11_20;
ld.param.u32 %r60, [%rd1+40];
setp.eq.s32 %p6, %r60, 0;
mov.u64 %rd190, 0;
mov.u64 %rd191, %rd190;
@%p6 bra LBB11_17;
mov.u64 %rd191, 0;
mov.u64 %rd187, %rd28;
mov.u32 %r61, %r4;
mov.u64 %rd190, %rd191;
LBB11_16:
.pragma "nounroll";
cvt.u64.u32 %rd63, %r61;
ld.param.u64 %rd64, [%rd187+-16];
mul.lo.s64 %rd65, %rd64, %rd63;
add.s64 %rd191, %rd65, %rd191;
ld.param.u64 %rd66, [%rd187+-8];
mul.lo.s64 %rd67, %rd66, %rd63;
add.s64 %rd190, %rd67, %rd190;
ld.param.u32 %r44, [%rd187];
mul.lo.s32 %r45, %r44, %r61;
shr.u32 %r61, %r45, 20;
add.s32 %r60, %r60, -1;
add.s64 %rd187, %rd187, 24;
setp.ne.s32 %p7, %r60, 0;
@%p7 bra LBB11_16;
LBB11_17:
ld.param.u32 %r25, [%rd1+36];
setp.eq.s32 %p8, %r25, 0;
@%p8 bra LBB11_20;
add.s64 %rd37, %rd190, %rd181;
mov.u32 %r62, 0;
mov.u64 %rd192, %rd38;
LBB11_19:
.pragma "nounroll";
ld.param.u64 %rd68, [%rd192+-48];
add.s64 %rd69, %rd68, %rd37;
ld.global.v2.u64 {%rd70, %rd71}, [%rd69];
ld.param.u64 %rd72, [%rd192+-32];
add.s64 %rd73, %rd72, %rd37;
ld.global.v2.u64 {%rd74, %rd75}, [%rd73];
ld.param.u64 %rd76, [%rd192+-16];
add.s64 %rd77, %rd76, %rd37;
ld.global.v2.u64 {%rd78, %rd79}, [%rd77];
ld.param.u64 %rd80, [%rd192];
add.s64 %rd81, %rd80, %rd37;
ld.global.v2.u64 {%rd82, %rd83}, [%rd81];
ld.param.u64 %rd84, [%rd192+-56];
add.s64 %rd85, %rd84, %rd191;
and.b64 %rd86, %rd85, 4294967295;
add.s64 %rd88, %rd176, %rd86;
st.shared.v2.u64 [%rd88], {%rd70, %rd71};
ld.param.u64 %rd89, [%rd192+-40];
add.s64 %rd90, %rd89, %rd191;
and.b64 %rd91, %rd90, 4294967295;
add.s64 %rd92, %rd176, %rd91;
st.shared.v2.u64 [%rd92], {%rd74, %rd75};
ld.param.u64 %rd93, [%rd192+-24];
add.s64 %rd94, %rd93, %rd191;
and.b64 %rd95, %rd94, 4294967295;
add.s64 %rd96, %rd176, %rd95;
st.shared.v2.u64 [%rd96], {%rd78, %rd79};
ld.param.u64 %rd97, [%rd192+-8];
add.s64 %rd98, %rd97, %rd191;
and.b64 %rd99, %rd98, 4294967295;
add.s64 %rd100, %rd176, %rd99;
st.shared.v2.u64 [%rd100], {%rd82, %rd83};
add.s32 %r62, %r62, 4;
add.s64 %rd192, %rd192, 64;
setp.lt.u32 %p9, %r62, %r25;
@%p9 bra LBB11_19;
LBB11_20:
bar.sync 0;
ld.param.u32 %r47, [%rd1+672];
setp.le.u32 %p10, %r47, %r4;
@%p10 bra LBB11_27;
ld.param.u32 %r63, [%rd1+680];
setp.eq.s32 %p11, %r63, 0;
mov.u64 %rd196, 0;
mov.u64 %rd197, %rd196;
@%p11 bra LBB11_24;
mov.u64 %rd197, 0;
mov.u64 %rd193, %rd41;
mov.u32 %r64, %r4;
mov.u64 %rd196, %rd197;
LBB11_23:
.pragma "nounroll";
cvt.u64.u32 %rd103, %r64;
ld.param.u64 %rd104, [%rd193+-16];
mul.lo.s64 %rd105, %rd104, %rd103;
add.s64 %rd197, %rd105, %rd197;
ld.param.u64 %rd106, [%rd193+-8];
mul.lo.s64 %rd107, %rd106, %rd103;
add.s64 %rd196, %rd107, %rd196;
ld.param.u32 %r48, [%rd193];
mul.lo.s32 %r49, %r48, %r64;
shr.u32 %r64, %r49, 20;
add.s32 %r63, %r63, -1;
add.s64 %rd193, %rd193, 24;
setp.ne.s32 %p12, %r63, 0;
@%p12 bra LBB11_23;
LBB11_24:
ld.param.u32 %r33, [%rd1+676];
setp.eq.s32 %p13, %r33, 0;
@%p13 bra LBB11_27;
add.s64 %rd50, %rd197, %rd180;
mov.u32 %r65, 0;
LBB11_26:
.pragma "nounroll";
mul.wide.u32 %rd108, %r65, 16;
add.s64 %rd109, %rd1, %rd108;
ld.param.u64 %rd110, [%rd109+936];
add.s64 %rd111, %rd110, %rd196;
and.b64 %rd112, %rd111, 4294967295;
add.s64 %rd114, %rd176, %rd112;
ld.shared.v2.u64 {%rd115, %rd116}, [%rd114];
ld.param.u64 %rd117, [%rd109+952];
add.s64 %rd118, %rd117, %rd196;
and.b64 %rd119, %rd118, 4294967295;
add.s64 %rd120, %rd176, %rd119;
ld.shared.v2.u64 {%rd121, %rd122}, [%rd120];
ld.param.u64 %rd123, [%rd109+968];
add.s64 %rd124, %rd123, %rd196;
and.b64 %rd125, %rd124, 4294967295;
add.s64 %rd126, %rd176, %rd125;
ld.shared.v2.u64 {%rd127, %rd128}, [%rd126];
ld.param.u64 %rd129, [%rd109+984];
add.s64 %rd130, %rd129, %rd196;
and.b64 %rd131, %rd130, 4294967295;
add.s64 %rd132, %rd176, %rd131;
ld.shared.v2.u64 {%rd133, %rd134}, [%rd132];
ld.param.u64 %rd135, [%rd109+928];
add.s64 %rd136, %rd135, %rd50;
st.global.v2.u64 [%rd136], {%rd115, %rd116};
ld.param.u64 %rd137, [%rd109+944];
add.s64 %rd138, %rd137, %rd50;
st.global.v2.u64 [%rd138], {%rd121, %rd122};
ld.param.u64 %rd139, [%rd109+960];
add.s64 %rd140, %rd139, %rd50;
st.global.v2.u64 [%rd140], {%rd127, %rd128};
ld.param.u64 %rd141, [%rd109+976];
add.s64 %rd142, %rd141, %rd50;
st.global.v2.u64 [%rd142], {%rd133, %rd134};
add.s32 %r65, %r65, 4;
setp.lt.u32 %p14, %r65, %r33;
@%p14 bra LBB11_26;
bra.uni LBB11_27;
LBB11_6:
setp.le.u32 %p15, %r11, %r4;
@%p15 bra LBB11_28;
ld.param.u32 %r57, [%rd1+40];
setp.eq.s32 %p16, %r57, 0;
mov.u64 %rd185, 0;
mov.u64 %rd186, %rd185;
@%p16 bra LBB11_10;
mov.u64 %rd186, 0;
mov.u64 %rd182, %rd28;
mov.u32 %r58, %r4;
mov.u64 %rd185, %rd186;
LBB11_9:
.pragma "nounroll";
cvt.u64.u32 %rd145, %r58;
ld.param.u64 %rd146, [%rd182+-16];
mul.lo.s64 %rd147, %rd146, %rd145;
add.s64 %rd186, %rd147, %rd186;
ld.param.u64 %rd148, [%rd182+-8];
mul.lo.s64 %rd149, %rd148, %rd145;
add.s64 %rd185, %rd149, %rd185;
ld.param.u32 %r51, [%rd182];
mul.lo.s32 %r52, %r51, %r58;
shr.u32 %r58, %r52, 20;
add.s32 %r57, %r57, -1;
add.s64 %rd182, %rd182, 24;
setp.ne.s32 %p17, %r57, 0;
@%p17 bra LBB11_9;
LBB11_10:
ld.param.u32 %r17, [%rd1+36];
setp.eq.s32 %p18, %r17, 0;
@%p18 bra LBB11_28;
add.s64 %rd26, %rd186, %rd180;
add.s64 %rd27, %rd185, %rd181;
mov.u32 %r59, 0;
LBB11_12:
.pragma "nounroll";
mul.wide.u32 %rd150, %r59, 16;
add.s64 %rd151, %rd1, %rd150;
ld.param.u64 %rd152, [%rd151+296];
add.s64 %rd153, %rd152, %rd27;
ld.global.v2.u64 {%rd154, %rd155}, [%rd153];
ld.param.u64 %rd156, [%rd151+312];
add.s64 %rd157, %rd156, %rd27;
ld.global.v2.u64 {%rd158, %rd159}, [%rd157];
ld.param.u64 %rd160, [%rd151+328];
add.s64 %rd161, %rd160, %rd27;
ld.global.v2.u64 {%rd162, %rd163}, [%rd161];
ld.param.u64 %rd164, [%rd151+344];
add.s64 %rd165, %rd164, %rd27;
ld.global.v2.u64 {%rd166, %rd167}, [%rd165];
ld.param.u64 %rd168, [%rd151+288];
add.s64 %rd169, %rd168, %rd26;
st.global.v2.u64 [%rd169], {%rd154, %rd155};
ld.param.u64 %rd170, [%rd151+304];
add.s64 %rd171, %rd170, %rd26;
st.global.v2.u64 [%rd171], {%rd158, %rd159};
ld.param.u64 %rd172, [%rd151+320];
add.s64 %rd173, %rd172, %rd26;
st.global.v2.u64 [%rd173], {%rd162, %rd163};
ld.param.u64 %rd174, [%rd151+336];
add.s64 %rd175, %rd174, %rd26;
st.global.v2.u64 [%rd175], {%rd166, %rd167};
add.s32 %r59, %r59, 4;
setp.lt.u32 %p19, %r59, %r17;
@%p19 bra LBB11_12;
bra.uni LBB11_28;
LBB11_29:
ret;
}
)ptx";
#pragma GCC diagnostic pop

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
