package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the WGSL that is known to fail, or to give wrong results, under some driver or shader compiler. */
public final class UnportableConstructs {
    private static final Set<String> KEYWORDS = Set.of(
            "if",
            "else",
            "while",
            "for",
            "loop",
            "continuing",
            "switch",
            "case",
            "default",
            "return",
            "break",
            "continue",
            "const_assert");
    private static final Set<String> ON_BITS = Set.of(
            "countLeadingZeros",
            "countOneBits",
            "countTrailingZeros",
            "extractBits",
            "firstLeadingBit",
            "firstTrailingBit",
            "insertBits",
            "reverseBits");
    private static final Pattern RETURN_TYPE = Pattern.compile("fn (\\w+)\\([^{]*->([^{]+)\\{");
    private static final Pattern WITH_DOUBLES = Pattern.compile("hardware_\\w+|fenced|(left|right)_operand");
    private static final String ABSTRACT = "";

    /** The names that a block declares, each with its type. A vector, array or pointer counts as what it holds. */
    private record Block(Map<String, String> types, boolean repeats) {}

    private final String source;
    private final Map<String, Declaration> module = new HashMap<>();
    private final Map<String, String> returned = new HashMap<>();
    private final Deque<Block> blocks = new ArrayDeque<>();
    private final Set<String> found = new LinkedHashSet<>();
    private String function = "";

    private UnportableConstructs(String source) {
        this.source = source;
        new DeclarationParser(source).parse().forEach(declaration -> module.put(declaration.name(), declaration));
        RETURN_TYPE
                .matcher(source)
                .results()
                .forEach(match -> returned.put(
                        match.group(1), held(new ExpressionParser(new Tokens(match.group(2)), new Scopes()).type())));
    }

    /** Describes each such construct of a whole module. */
    public static List<String> in(String source) {
        UnportableConstructs check = new UnportableConstructs(source);
        check.module.values().forEach(declaration -> {
            if (declaration.body() instanceof Declaration.Function body) {
                check.function = declaration.name();
                check.walk(body);
            }
        });
        return List.copyOf(check.found);
    }

    private void walk(Declaration.Function body) {
        blocks.push(new Block(new HashMap<>(), false));
        body.parameters().forEach(parameter -> blocks.getFirst().types().put(parameter.name(), held(parameter.type())));
        int start = body.block().statementsAt();
        Tokens tokens = new Tokens(source.substring(start));
        ExpressionParser parser = new ExpressionParser(tokens, new Scopes());
        boolean loopFollows = false;
        while (!blocks.isEmpty()) {
            String word = tokens.peekWord();
            if (tokens.accept(Token.OPEN_BRACE)) {
                blocks.push(new Block(
                        new HashMap<>(), loopFollows || blocks.getFirst().repeats()));
                loopFollows = false;
            } else if (tokens.accept(Token.CLOSE_BRACE)) {
                blocks.pop();
            } else if (tokens.accept("let") || tokens.accept("var") || tokens.accept("const")) {
                declare(tokens.expectWord(), parser.optionalType(), parser.optionalInitializer());
            } else if (KEYWORDS.contains(word)) {
                loopFollows |= word.matches("for|while|loop");
                tokens.advance();
                if (word.equals("for")) {
                    tokens.advance();
                }
            } else if (EnumSet.of(
                            Token.WORD,
                            Token.NUMBER,
                            Token.OPEN_PARENTHESIS,
                            Token.MINUS,
                            Token.NOT,
                            Token.COMPLEMENT,
                            Token.TIMES)
                    .contains(tokens.peek())) {
                String type = typeOf(parser.expression());
                if (tokens.peek() == Token.COMPOUND_ASSIGN) {
                    checkDivision(source.charAt(start + tokens.offset()), type);
                }
            } else {
                tokens.advance();
            }
        }
    }

    private void declare(String name, Expression.Name type, Expression initializer) {
        refuseIf(
                initializer == null && blocks.getFirst().repeats(),
                "a variable in a loop with no first value is not zeroed again");
        String inferred = initializer == null ? ABSTRACT : typeOf(initializer);
        blocks.getFirst().types().put(name, type != null ? held(type) : inferred.equals(ABSTRACT) ? "i32" : inferred);
    }

    private String typeOf(Expression expression) {
        String type = ABSTRACT;
        if (expression instanceof Expression.Literal literal) {
            type = ofLiteral(literal.text());
        } else if (expression instanceof Expression.Name name) {
            type = ofName(name.name());
        } else if (expression instanceof Expression.Call call) {
            type = ofCall(
                    call.callee(), call.arguments().stream().map(this::typeOf).toList());
        } else if (expression instanceof Expression.Unary unary) {
            type = typeOf(unary.operand());
        } else if (expression instanceof Expression.Binary binary) {
            type = ofBinary(binary.operator(), typeOf(binary.left()), typeOf(binary.right()));
        } else if (expression instanceof Expression.Index index) {
            typeOf(index.index());
            type = typeOf(index.base());
        } else if (expression instanceof Expression.Member member) {
            type = ofMember(typeOf(member.base()), member.member());
        }
        refuseIf(type.equals("f64") && !WITH_DOUBLES.matcher(function).matches(), "only Vulkan has f64");
        return type;
    }

    private static String ofLiteral(String text) {
        return Stream.of("lu:u64", "li:i64", "lf:f64", "u:u32", "i:i32", "true:bool", "false:bool")
                .map(entry -> entry.split(":", -1))
                .filter(entry -> text.endsWith(entry[0]))
                .map(entry -> entry[1])
                .findFirst()
                .orElse(text.matches("\\d*\\.\\d*f?|\\d+f") ? "f32" : ABSTRACT);
    }

    private String ofName(String name) {
        for (Block block : blocks) {
            if (block.types().containsKey(name)) {
                return block.types().get(name);
            }
        }
        Declaration.Body body = module.containsKey(name) ? module.get(name).body() : null;
        if (body instanceof Declaration.Value value) {
            return value.type() != null ? held(value.type()) : typeOf(value.initializer());
        }
        if (body instanceof Declaration.Variable variable) {
            return variable.type() != null ? held(variable.type()) : typeOf(variable.initializer());
        }
        return ABSTRACT;
    }

    private String ofMember(String owner, String name) {
        return module.containsKey(owner) && module.get(owner).body() instanceof Declaration.Struct struct
                ? struct.members().stream()
                        .filter(member -> member.name().equals(name))
                        .map(member -> held(member.type()))
                        .findFirst()
                        .orElseThrow()
                : owner;
    }

    private String ofCall(Expression.Name callee, List<String> arguments) {
        String name = callee.name();
        String first = arguments.stream()
                .filter(type -> !type.equals(ABSTRACT))
                .findFirst()
                .orElse(ABSTRACT);
        refuseIf(ON_BITS.contains(name) && first.endsWith("64"), name + " of 64 bits is wrong or aborts");
        refuseIf(
                List.of("i64 u32", "i64 i32", "u64 i32").contains(name + " " + first),
                name + "(" + first + ") may extend the sign wrongly");
        if (returned.containsKey(name)) {
            return returned.get(name);
        }
        if (module.containsKey(name)
                || !callee.templateArguments().isEmpty()
                || name.matches("[iuf]\\d\\d|bool|vec\\d[iuf]")) {
            return held(callee);
        }
        return name.equals("arrayLength")
                ? "u32"
                : name.equals("select") && first.equals("bool") ? arguments.get(0) : first;
    }

    private String ofBinary(Token operator, String left, String right) {
        String type =
                left.equals(ABSTRACT) && operator != Token.SHIFT_LEFT && operator != Token.SHIFT_RIGHT ? right : left;
        checkDivision(operator.description.charAt(1), type);
        boolean compares =
                operator.precedence == Token.EQUAL.precedence || operator.precedence == Token.LESS.precedence;
        refuseIf(compares && type.startsWith("f"), "comparisons of floating point ignore NaN");
        return compares ? "bool" : type;
    }

    private void checkDivision(char operator, String type) {
        refuseIf(
                (operator == '/' || operator == '%') && type.matches("[iu]64"),
                "64-bit division does not compile under Metal");
        refuseIf(
                operator == '%' && type.matches("i32|f.*"),
                "the remainder of signed numbers is wrong under NVIDIA's driver");
        refuseIf(operator == '/' && type.equals("f32"), "f32 division is inexact");
    }

    private String held(Expression.Name type) {
        if (!type.templateArguments().isEmpty()) {
            return held(
                    (Expression.Name) type.templateArguments().get(type.name().equals("ptr") ? 1 : 0));
        }
        return module.containsKey(type.name()) && module.get(type.name()).body() instanceof Declaration.Alias alias
                ? held(alias.type())
                : type.name().replaceAll("vec\\d([iuf])", "$132");
    }

    private void refuseIf(boolean holds, String reason) {
        if (holds) {
            found.add(function + ": " + reason);
        }
    }
}
