"""The bitcode writer, on IR that reaches it as it is."""

import re
import unittest
from pathlib import Path

from containers import Bitcode, DxilTest

TRIPLE = 'target triple = "dxil-ms-dx"\n'
EVERYTHING = (Path(__file__).parent / "modules/everything.ll").read_text()
POINTERS = (Path(__file__).parent / "modules/pointers.ll").read_text()


def type_table(bitcode: Bitcode) -> list[str]:
    """Today's LLVM forgets what pointers point to, so they are spelled from the records."""
    block = bitcode.dump[bitcode.dump.index("<TYPE_BLOCK_ID"):bitcode.dump.index("</TYPE_BLOCK_ID")]
    types, name = [], ""
    spell = {"INTEGER": lambda width: f"i{width}",
             "POINTER": lambda pointee, space: types[pointee] + (f" addrspace({space})*" if space else "*"),
             "ARRAY": lambda count, element: f"[{count} x {types[element]}]",
             "VECTOR": lambda count, element: f"<{count} x {types[element]}>",
             "STRUCT_NAMED": lambda *_: f"%{name}",
             "FUNCTION": lambda _, result, *parameters: f"{types[result]}({', '.join(types[i] for i in parameters)})"}
    for kind, record in re.findall(r"<(\w+)([^>]*)/>", block):
        operands = [int(number) for number in re.findall(r"op\d+=(\d+)", record)]
        if kind == "STRUCT_NAME":
            name = bytes(operands).decode()
        elif kind != "NUMENTRY":
            types.append(spell[kind](*operands) if kind in spell else kind.lower())
    return types


class Writer(DxilTest):
    def written(self, module: str, status: int = 0):
        self.write("a.ll", module)
        said = self.kiln("compile", "a.ll", "--target", "dxil", "--emit", "dxil-bitcode", "-o", "a.bc", status=status)
        return said if status else Bitcode(self.read("a.bc"))

    def expect_lines(self, text: str, lines: str) -> None:
        for line in lines.strip().splitlines():
            self.assertIn(line.strip(), text)

    def test_constants_and_globals_read_back(self):
        self.expect_lines(self.written(EVERYTHING).text, r"""
            @halves = internal constant [2 x half] [half 0xH3C00, half 0xHC000]
            @numbers = internal unnamed_addr constant [3 x i32] [i32 1, i32 -1, i32 7], align 4
            @text = private constant [3 x i8] c"ab\00"
            @pair = global %Pair { float 5.000000e-01, [3 x i32] zeroinitializer }
            @packed = global <{ i8, double }> <{ i8 -3, double 1.000000e+100 }>
            @wide = global [3 x i128] [i128 -2, i128 18446744073709551616, i128 5]
            @least = global i64 -9223372036854775808
            @inner = global ptr getelementptr inbounds (%Pair, ptr @pair, i32 0, i32 1, i32 2)
            @outside = external constant %Hidden
            @shared = addrspace(3) global [8 x i32] undef, align 4""")

    def test_instructions_read_back_with_their_flags(self):
        self.expect_lines(self.written(EVERYTHING).text, """
            %4 = fadd fast float %0, 1.000000e+00
            %5 = fmul nnan nsz float %4, %0
            %6 = fsub float -0.000000e+00, %5
            %7 = add nsw i32 %1, -5
            %8 = lshr exact i32 %7, 1
            %9 = sitofp i32 %8 to double
            %11 = fcmp fast olt float %10, %6
            %12 = select i1 %11, float %10, float undef
            %13 = insertelement <4 x float> %2, float %12, i32 1
            <2 x i32> <i32 5, i32 poison>
            %16 = insertvalue %Pair zeroinitializer, i32 %1, 1, 2
            %18 = call float @pure(i32 %17, float %15), !dx.precise !0
            store volatile i32 %0, ptr %7, align 4
            %9 = atomicrmw umax ptr addrspace(3) %8, i32 1 seq_cst
            i32 %9, i32 2 acq_rel monotonic
            load atomic float, ptr addrspace(3) @shared acquire, align 4
            fence seq_cst
            i32 -9, label %6
            %5 = mul i32 %10, 2
            %8 = phi i32 [ 0, %2 ], [ 0, %2 ], [ %10, %6 ]""")

    def test_attributes_and_metadata(self):
        bitcode = self.written(EVERYTHING)
        self.expect_lines(bitcode.text, """
            { nounwind memory(none) }
            { nounwind memory(read) }
            { noduplicate nounwind }
            { "flag" "fp32-denorm-mode"="any" }
            ptr noalias captures(none) %1""")
        self.assertRegex(bitcode.text, r"(?s)!llvm.loop (!\d+)\n.*\1 = distinct !\{\1, ")
        self.assertEqual(bitcode.metadata("dx.named"), [[1], ["@flow", None, "two words", "addrspace(2) undef", [1], []]])
        self.assertNotRegex(bitcode.text, "@unused|!other|!unknown|lifetime")

    def test_pointers_get_their_types(self):
        bitcode = self.written(EVERYTHING)
        self.assertLessEqual({"void(i32, %Pair*)", "void(%Pair*)", "i32(i32, [4 x i32]*)", "%Pair addrspace(2)*",
                              "[8 x i32] addrspace(3)*", "i8*"}, set(type_table(bitcode)))
        self.expect_lines(bitcode.text, """
            %4 = getelementptr inbounds %Pair, ptr %1, i32 0, i32 0
            %7 = getelementptr inbounds %Pair, ptr %3, i32 0, i32 1, i32 1
            %8 = getelementptr [8 x i32], ptr addrspace(3) @shared, i32 0, i32 %0
            ([8 x i32], ptr addrspace(3) @shared, i32 0, i32 3)
            %12 = getelementptr inbounds [4 x i32], ptr %1, i32 0, i32 0""")
        self.assertEqual(len(bitcode.records("INST_CAST")), 2, "only the conversions between numbers")

    def test_uses_give_a_pointer_its_type(self):
        bitcode = self.written(POINTERS)
        types = type_table(bitcode)
        self.assertEqual({name for name in types if name.endswith(")")},
                         {"void(%Outer*, i32*, i8)", "void(double*, i8*)", "void(i64*, i16*)", "float(%Pair*)",
                          "i32(i1, [5 x i32]*, i32)", "void(%Outer*)"})
        self.assertEqual([types[to] for _, to, _ in bitcode.records("INST_CAST")], ["half*", "i8*", "i8*"])
        self.expect_lines(bitcode.text, """
            declare void @fills(ptr sret(%Outer), ptr, i8 signext)
            store atomic i64 %3, ptr %0 syncscope("singlethread") release
            %6 = getelementptr inbounds [5 x i32], ptr %1, i32 0, i32 0
            %7 = select i1 %0, ptr %6, ptr null
            getelementptr %Outer, ptr %0, i32 0, i32 1, i32 1, i32 1, i32 1
            getelementptr i8, ptr %3, i32 5
            getelementptr i8, ptr %5, i32 36""")

    def test_pointers_that_go_round_a_loop_keep_their_type(self):
        bitcode = self.written(TRIPLE + """declare void @use(ptr)
            define void @f(i1 %c) {
            start:
              %a = alloca float
              br label %turn
            turn:
              %p = phi ptr [ %q, %turn ], [ %a, %start ]
              %q = select i1 %c, ptr %p, ptr %a
              call void @use(ptr %q)
              br i1 %c, label %turn, label %end
            end:
              ret void
            }""")
        self.assertIn("void(float*)", type_table(bitcode))
        self.assertFalse(bitcode.records("INST_CAST"))

    def test_steps_from_a_first_member_index_what_is_around_it(self):
        bitcode = self.written(TRIPLE + """%S = type { [2 x [3 x i32]], float }
            define float @f(i32 %i) {
              %s = alloca %S
              %element = getelementptr i32, ptr %s, i32 %i
              %row = getelementptr [3 x i32], ptr %s, i32 %i, i32 2
              %fourth = getelementptr i8, ptr %s, i32 12
              %last = getelementptr i8, ptr %s, i32 24
              store i32 1, ptr %element
              store i32 2, ptr %row
              store i32 3, ptr %fourth
              %v = load float, ptr %last
              ret float %v
            }""")
        self.assertEqual(re.findall(r"getelementptr %S, ptr %2, i32 0, (.*)", bitcode.text),
                         ["i32 0, i32 0, i32 %0", "i32 0, i32 %0, i32 2", "i32 0, i32 1, i32 0", "i32 1"])
        self.assertFalse(bitcode.records("INST_CAST"))

    def test_the_abbreviations_are_those_of_dxc(self):
        dump = self.written(TRIPLE + """%azAZ09._ = type { i32 }
            %"a-b" = type { float }
            @a = global %azAZ09._ zeroinitializer
            @"b-" = global %"a-b" zeroinitializer
            @"\\C3" = global [2 x i8] c"a\\00"
            define float @f(float %x) {
              %y = fadd fast float %x, 2.5
              %z = fmul float %y, %x
              ret float %z
            }""").dump
        self.assertEqual(re.findall(r"<(\w+) NumWords=\d+ BlockCodeSize=(\d)>", dump),
                         [("MODULE_BLOCK", "3"), ("TYPE_BLOCK_ID", "4"), ("CONSTANTS_BLOCK", "4"), ("METADATA_BLOCK", "3"),
                          ("VALUE_SYMTAB", "4"), ("FUNCTION_BLOCK", "4"), ("CONSTANTS_BLOCK", "4")])
        self.assertLess(dump.index("<BLOCKINFO_BLOCK"), dump.index("<TYPE_BLOCK_ID"))
        for record, numbers in {"STRUCT_NAME": ["7", ""], "ENTRY": ["6", "5", "6", "4"], "CSTRING": ["11"],
                                "INST_BINOP": ["6", "5"], "INST_RET": ["9"], "FLOAT": ["", ""]}.items():
            self.assertEqual(re.findall(rf"<{record}\b(?: abbrevid=(\d+))?", dump), numbers, record)

    def test_computed_constants_and_linkages_read_back(self):
        self.expect_lines(self.written(POINTERS).text, "\n".join(re.findall(r"^@.*", POINTERS, re.M)))

    def test_uses_that_disagree_get_a_bitcast(self):
        bitcode = self.written(TRIPLE + "define i32 @f() {\n%p = alloca float\n%v = load i32, ptr %p\nret i32 %v\n}")
        [(_, to, opcode)] = bitcode.records("INST_CAST")
        self.assertEqual((type_table(bitcode)[to], opcode), ("i32*", 11))

    def test_byte_types_are_integers_and_other_words_stay(self):
        bitcode = self.written(TRIPLE + """; a comment with one " and b8
            %b8 = type { [2 x b16], <4 x b5> }
            @b32 = global %b8 zeroinitializer
            @"a b64" = constant [3 x b8] c"b16"
            define b128 @f(b1 %b1) "b8"="b8" { /* and " b8 */
            b8:
              ret b128 12341234
            }
            !dx.b8 = !{!0}
            !0 = !{!"b8", b8 3}""")
        self.expect_lines(bitcode.text, """
            %b8 = type { [2 x i16], <4 x i5> }
            @b32 = global %b8 zeroinitializer
            @"a b64" = constant [3 x i8] c"b16"
            define i128 @f(i1 %0)
            ret i128 12341234
            { "b8"="b8" }""")
        self.assertEqual(bitcode.metadata("dx.b8"), [["b8", 3]])

    def test_what_it_cannot_write_is_an_error(self):
        for module, message in [
            ("@a = global fp128 0xL0", "DXIL has no type fp128"),
            ("@a = global <2 x ptr> zeroinitializer", "DXIL has no type <2 x ptr>"),
            ("define void @f(ptr %p) {\n%v = atomicrmw fadd ptr %p, float 1.0 seq_cst\nret void\n}", "atomicrmw fadd"),
            ("define float @f(float %x) {\n%v = call float @llvm.sin.f32(float %x)\nret float %v\n}", "llvm.sin"),
            ("define void @f(ptr %p) {\ncall void %p()\nret void\n}", "call void %p"),
            ("@a = global i32 0\n@b = alias i32, ptr @a\n@c = global ptr @b", "DXIL cannot express @b"),
        ]:
            self.assertIn(message, self.written(TRIPLE + module, status=1))


if __name__ == "__main__":
    unittest.main()
