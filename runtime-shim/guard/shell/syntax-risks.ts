import type { SyntaxNode } from "unbash";

const ARITHMETIC_TESTS = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];

/**
 * Syntax whose effect cannot be read from its text. Bash evaluates a name inside arithmetic or a subscript as an
 * expression, and that expression can hold a command.
 */
export function riskIn(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case "Function":
    case "Coproc":
    case "Select":
    case "ArithmeticFor":
    case "ArithmeticCommand":
      return `it uses the shell's ${node.type} syntax`;
    case "ArithmeticExpansion":
      return /^\$\(\([\d\s+*/%()-]*\)\)$/.test(node.text) ? undefined : "it does arithmetic on variables";
    case "Assignment":
      return node.index || node.value.type === "ArrayValue" ? "it sets an array" : undefined;
    case "ParameterExpansion": {
      const { operation, prefix, index } = node;
      const isPlain =
        !operation || (["Default", "Remove", "Replace"].includes(operation.type) && !operation.operator.includes("="));
      const isPlainSlice = /^\$\{\w+:\d+(?::\d+)?\}$/.test(node.text);
      return (isPlain || isPlainSlice) && prefix !== "!" && !index ? undefined : `it uses ${node.text.slice(0, 40)}`;
    }
    case "TestUnary":
      return node.operator === "-v" || node.operator === "-R" ? "it tests a variable by name" : undefined;
    case "TestBinary": {
      const isNumeric = /^\d+$/.test(node.left.text) && /^\d+$/.test(node.right.text);
      return ARITHMETIC_TESTS.includes(node.operator) && !isNumeric ? "it does arithmetic on variables" : undefined;
    }
    case "FileDescriptorVariable":
      return "it sets a variable by redirection";
    default:
      return undefined;
  }
}
