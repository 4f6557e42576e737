// The C++ language. grammar.h explains the notation.
#include "grammar.h"

static const struct rule references[] = {
    {"binding", 4, 0, "cell &@r = $place; @r=place "},
    {"binding", 1, 0, "const cell &@r = $place; @r=value "},
    {"binding", 1, 0, "auto &&@r = $record; @r=record "},
    {"binding", 1, 0, "cell (&@a)[WINDOW] = $node->cells; @a=pointer "},
    {"binding", 1, 0, "cell *&@p = $node->data; @p=cursor @p=pointer "},
    {"place", 2, 0, "$condition ? $place : $place"},
    {"place", 1, 0, "((void)$value, $place)"},
    {"place", 1, 0, "static_cast<cell &>($place)"},
    {"place", 2, 0, "@F($any)", "static BOTH cell &@F(cell *@p) { $device @p=any return $place; }"},
    {"place", 1, 0, "@F($record)", "static BOTH cell &@F(Node &@n) { return @n.cells[$0..15]; }"},
    {"place", 1, 0, "($node->*(&Node::value))"},
    {"value", 1, 0, "@F($place)", "static BOTH cell @F(const cell &@x) { return @x * 3; }"},
    {"value", 1, 0, "@F($node->low)", "static BOTH cell @F(const cell &@x) { return @x + 1; }"},
    {"value", 1, HOST, "@F($any)",
     "constexpr cell @F(const cell *@p) { return @p[$0..15] + 1; } constexpr cell @A[WINDOW] = {}; "
     "static_assert(@F(@A) == 1, \"constant\");"},
    {"plain", 1, 0, "++($place += $value);"},
    {"statement", 1, HOST | CXX14, "see(@F($any));",
     "constexpr cell @F(cell *@p) { for (int @i = 0; @i < $1..16; @i++) @p[@i] += 2; return *@p; } "
     "constexpr cell @G() { cell @a[WINDOW] = {}; return @F(@a); } static_assert(@G() == 2, \"constant\");"},
    {"statement", 3, HOST, "{ cell &@r = $place; $launch see(@r); $launch @r = $value; }"},
    {"statement", 3, HOST, "@F($place, $record);",
     "static void @F(cell &@x, Node &@n) { @x=place @n=record $block @x += @n.value; }"},
    {"statement", 1, HOST, "@F(std::move($place));",
     "static void @F(cell &&@x) { @x=place $block see(@x++); }"},
    {"statement", 1, HOST, "@F();",
     "static void @F(cell @v = $value, cell &@x = $place) { $launch @x += @v; }"},
    {"statement", 2, HOST,
     "{ cell Pair::*@m = $condition ? &Pair::first : &Pair::second; $launch $pair.*@m += $value; $launch see($pair.*@m); }"},
    // Only C++20 lets a lambda capture a structured binding.
    {"statement", 1, HOST | CXX17,
     "{ auto &[@a, @b] = $pair; $launch @a += @b; $launch see(@a); @b = $value; }"},
    {"statement", 2, HOST | CXX20, "{ auto &[@a, @b] = $pair; @a=place @b=place $launch @a += @b; $block }"},
    {"statement", 1, HOST | CXX17, "{ auto [@a, @b] = $pair; $launch see(@a * 3 + @b); }"},
    {"statement", 1, HOST | CXX17, "{ auto [@a, @b, @c, @d] = $node->word.bytes; see(@a + @b + @c + @d); }"},
    {"statement", 1, HOST | CXX17, "if (cell &@r = $place; $effect % 4) { @r += $value; }"},
    {"statement", 1, HOST | CXX17,
     "switch (cell @v = $value; @v % 2) { case 0: see(@v); default: { $block } }"},
    {"statement", 1, HOST | CXX20, "for (cell @v = $value; cell @x : $record.cells) { sum += @x ^ @v; }"},
    {"statement", 1, HOST, "for (int @i = 0; cell @v = @i < 2 ? $value | 1 : 0; @i++) { see(@v); $launch }"},
    {"statement", 1, HOST | CXX20, "{ Pair @p{.first = $value, .second = $value}; $launch $pair = @p; }"},
    {0},
};
const struct group references_group = {"references", CXX, references};

static const struct rule classes[] = {
    {"statement", 3, HOST,
     "{ @C @l($either), &@o = $0..1 ? @l : *new (pool_take(sizeof @l)) @C($either); const View @w{$either}; $launch "
     "for (int @i = 0; @i < @o.size(); @i++) @o[@i] += @o.mixed(@i) + @w[@i]; $launch see(@o.total()); }",
     "class @C { int @n = $2..8; cell @a = $1..99, @b = 3, *@p; public: explicit @C(cell *@q) : @p(@q) {} int size() const { return @n; } "
     "cell &operator[](int @i) { return @p[@i]; } cell mixed(int @i) const { return @a * @p[@i + 1] + @b; } "
     "cell total() const { cell @t = 0; for (int @i = 0; @i < @n; @i++) @t += mixed(@i); return @t; } };"},
    {"statement", 3, 0, "{ @C @o($pointer, $place); $launch @o.run(); }",
     "struct @C { cell *@p; cell &@r; cell @v; @p=pointer @r=place "
     "@C(cell *@a, cell &@b) : @p(@a), @r(@b), @v(@b + @a[$0..15]) { @v=place $block } "
     "void run() { $launch @r += @v; $plain } ~@C() { $launch $plain } };"},
    {"statement", 1, 0, "@C{$any}, (void)0;",
     "struct @C { cell *@p; @p=any ~@C() { $block @p[$index] += 1; } };"},
    // Placement new into the pool, whose host copy a launch has made stale.
    {"statement", 3, 0,
     "{ void *@m = pool_take(sizeof(@C)); $launch @C *@o = new (@m) @C($value); $launch @o->run(); "
     "$launch see(@o->get()); $launch @o->~@C(); }",
     "struct @C { cell @a[WINDOW], @v = $value; unsigned @b : 7; @a=pointer @v=place "
     "explicit @C(cell @x) : @a{@x}, @b(@x % 128) { $plain } void run() { bump(@a); @b += 1; $block } "
     "cell get() const { return @a[$0..15] + this->@v + @b; } ~@C() { see(@v + @a[0]); } };"},
    {"statement", 2, 0,
     "{ @C *@o = new (pool_take(sizeof(@C))) @C(), *@q = new (pool_take(sizeof(@C))) @C; bump(@o->@a); "
     "*@q = *@o; bump(@q->@a); @C @c = *@q; see(@c.@a[$index] + @c.@m.@v); "
     "$launch new (@o) @C(std::move(*@q)); bump(@o->@a); see(@o->@a[$index] + @o->@m.@v); }",
     "struct @B { cell @v = $1..99; @B() {} @B(const @B &@x) : @v(@x.@v + 1) { $launch } "
     "@B &operator=(const @B &@x) { $launch @v += @x.@v; return *this; } }; "
     "struct @C { @B @m; cell @a[WINDOW] = {$1..99}; };"},
    {"statement", 1, 0,
     "{ @C *@o = new (pool_take(sizeof(@C))) @C{(&$place)[0], $any}; $launch @o->@r += @o->@p[$index]; }",
     "struct @C { cell &@r; cell *@p; };"},
    {"statement", 1, 0,
     "{ cell *@p = new (pool_take(64)) cell[WINDOW]{$value, $value}; @p=pointer bump(@p); see(@p[$0..2]); }"},
    {"statement", 1, 0, "new (&$place) cell($value);"},
    {"statement", 1, 0,
     "{ @C *@o = new (pool_take(sizeof(@C))) @C(); void (@C::*@m)(cell) = &@C::add; $launch (@o->*@m)($value); "
     "$launch see(@o->@v); }",
     "struct @C { cell @v; void add(cell @x) { @v=place @v += @x; $plain } };"},
    {"statement", 2, 0,
     "{ @C *@o = new (pool_take(2 * sizeof(@C))) @C[2](); $launch @o[0] += $value; $launch ++@o[1]; "
     "$launch @o[1] = @o[0] + @o[1]; $launch see(@o[1]($index) + (@o[0] == @o[1])); }",
     "struct @C { cell @v; @C &operator+=(cell @x) { @v += @x; return *this; } @C &operator++() { return *this += $value; } "
     "cell operator()(size_t @i) const { return @v * 3 + (cell)@i; } }; "
     "static @C operator+(@C @a, const @C &@b) { return @a += @b.@v; } "
     "static bool operator==(const @C &@a, const @C &@b) { return @a.@v == @b.@v; }"},
    {"statement", 1, CXX20,
     "{ @C *@o = new (pool_take(2 * sizeof(@C))) @C[2]{{$value % 2, $value}, {1, $value}}; $launch "
     "see(@o[0] < @o[1]); $launch see(@o[0] != @o[1]); }",
     "struct @C { cell @a, @b; auto operator<=>(const @C &) const = default; };"},
    {"place", 2, 0, "View{$any}[$index]"},
    {"place", 1, 0, "*Walker{$any}"},
    {"place", 1, 0, "@C{$node}->value",
     "struct @C { Node *@n; Node *operator->() const { return @n->next; } };"},
    {"place", 2, 0, "$indexable[$index]"},
    {"binding", 1, 0, "View @v{$any}; @v=indexable "},
    {0},
};
const struct group classes_group = {"classes", CXX | HOST, classes};

static const struct rule conversions[] = {
    {"value", 1, 0, "(cell)@C{$any}",
     "struct @C { cell *@p; @p=any operator cell() const { return $value + *@p; } };"},
    {"value", 1, 0, "1u + @C{$any}",
     "struct @C { cell *@p; operator const cell &() const { return @p[$0..15]; } };"},
    {"value", 1, 0, "@F($place)",
     "struct @C { cell @v; @C(const cell &@x) : @v(@x * 3) {} }; static cell @F(@C @c) { return @c.@v; }"},
    {"condition", 1, 0, "!@C{$any}",
     "struct @C { cell *@p; explicit operator bool() const { return *@p % 4 == 0; } };"},
    {"statement", 2, 0,
     "{ @C @c{$any}; $launch cell @v = @c; see(@v); cell &@r = @c; $launch @r += 1; $launch see(@c); }",
     "struct @C { cell *@p; operator cell &() const { return @p[$0..15]; } };"},
    {"statement", 1, 0, "{ @C @c{$node}; $launch Pair @p = @c; see(@p.first + @p.second); }",
     "struct @C { Node *@n; operator Pair &() const { return @n->pair; } };"},
    {"statement", 1, 0, "{ @C @c{$any}; $launch @c[$index] += $value; $launch see(*@c); }",
     "struct @C { cell *@p; operator cell *() const { return @p; } };"},
    {0},
};
const struct group conversions_group = {"conversions", CXX | HOST, conversions};

static const struct rule virtuals[] = {
    {"statement", 3, 0,
     "{ void *@m = pool_take(sizeof(@D)); @B *@o = $condition ? new (@m) @D : new (@m) @B; $launch @o->run(); "
     "$launch @B &@r = *@o; @r.at() += $value; $launch see(dynamic_cast<@D *>(@o) != nullptr); $launch @o->~@B(); }",
     "struct @B { cell @a[WINDOW] = {$1..99}; @a=pointer virtual void run() { $plain } virtual cell &at() { return $place; } "
     "virtual ~@B() { see(@a[$index]); } }; "
     "struct @D : @B { cell @v = $value; @a=pointer @v=place void run() override { $block } "
     "cell &at() override { return @v; } ~@D() { $launch see(@v); } };"},
    {"statement", 1, 0,
     "{ @D *@o = new (pool_take(sizeof(@D))) @D; $launch @o->@v += $value; $launch @B *@b = @o; "
     "$launch see(@b->get()); $launch see(typeid(*@b) == typeid(@D)); }",
     "struct @B { cell @v = $1..99; virtual cell get() const { return @v; } }; struct @L : virtual @B {}; "
     "struct @R : virtual @B { cell @w = $value; }; struct @D : @L, @R { cell get() const override { return @v * 3 + @w; } };"},
    {"statement", 1, 0, "{ @D @d; @B &@b = @d; @b.run($pointer); }",
     "struct @B { virtual void run(cell *) = 0; }; struct @D : @B { void run(cell *@p) override { @p=pointer $block } };"},
    {0},
};
const struct group virtuals_group = {"virtuals", CXX | HOST, virtuals};

static const struct rule heap[] = {
    {"statement", 3, 0,
     "{ @C *@o = new @C($value); bump(@o->@a); @C *@c = new @C(*@o); $launch @c->run(); $launch delete @o; "
     "bump(@c->@a); delete @c; }",
     "struct @C : $base { cell @a[WINDOW], @v; @a=pointer @v=place explicit @C(cell @x) : @a{@x}, @v($initial) { $plain } "
     "void run() { $block } ~@C() { see(@a[$0..15] + @v); } };"},
    {"statement", 1, 0, "{ @C *@o = new @C[$2..3]; bump(@o[1].@a); @o[0] = @o[1]; $launch delete[] @o; }",
     "struct @C : $base { cell @a[WINDOW] = {$1..99}; ~@C() { see(@a[0]); } };"},
    {"statement", 1, 0, "{ @B *@o = new @D; $launch @o->@v += $value; $launch delete @o; }",
     "struct @B : $base { cell @v = $1..99; virtual ~@B() { see(@v); } }; struct @D : @B { cell @w = $value; ~@D() { $launch see(@w); } };"},
    {"statement", 1, 0,
     "{ std::unique_ptr<Box> @u(new Box()); bump(@u->cells); @u->cells[$index] += $value; bump(@u->cells); see((*@u).cells[$index]); }"},
    {"initial", 1, 0, "stirred($1..99)"},
    {"initial", 1, 0, "$1..99"},
    {"base", 1, 0, "Managed"},
    {"base", 1, 0, "Pooled"},
    {0},
};
const struct group heap_group = {"heap", CXX | HOST, heap};

static const struct rule templates[] = {
    // The same subscript is built in for the first call, and overloaded for the second.
    {"statement", 4, 0, "@F($any); $launch @F(View{$any});",
     "template <class T> void @F(T @t) { @t=indexable @t[$index] += $value; $block see(@t[$index]); }"},
    {"statement", 1, 0, "@F($any); $launch @F(Walker{$any});",
     "template <class T> void @F(T @t) { *@t += 1; $launch see(*++@t); }"},
    {"statement", 2, 0, "@F($place, $place); $launch @F($pair, $pair);",
     "template <class T> void @F(T &@a, T &@b) { T @t = @a; $launch @a = @b; $launch @b = @t; }"},
    {"statement", 1, 0, "@F($place); $launch @F($value + 1u);",
     "template <class T> void @F(T &&@x) { $launch see(std::forward<T>(@x)); }"},
    {"statement", 1, 0, "{ @C<cell, $0..15> @c{$any}; $launch @c.get() += $value; $launch see(@c.copy()); }",
     "template <class T, int I> struct @C { T *@p; T &get() { return @p[I]; } T copy() const { return @p[15 - I]; } };"},
    {"value", 1, 0, "@F($place, $value, $place)",
     "static cell @F() { return 1; } template <class T, class... R> cell @F(const T &@x, const R &...@r) { return @x + 3 * @F(@r...); }"},
    {"place", 1, CXX14, "@F($any)", "template <class T> decltype(auto) @F(T @t) { return @t[$0..15]; }"},
    {"statement", 1, CXX17, "@F($place, $place);",
     "template <class... T> void @F(T &...@x) { ((@x += $1..9, stir()), ...); see((@x + ...)); }"},
    {"statement", 1, CXX17, "@F($any); $launch @F($node);",
     "template <class T> void @F(T *@t) { if constexpr (sizeof(T) == sizeof(cell)) { *@t += 1; } else { @t->low ^= 3; } }"},
    {"statement", 1, CXX20, "@F($any);",
     "static void @F(auto @t) requires requires { *@t; } { @t=any @t[$index] += 1; $block }"},
    {0},
};
const struct group templates_group = {"templates", CXX | HOST, templates};

static const struct rule lambdas[] = {
    {"statement", 3, 0, "{ auto @f = [&](cell &@x) { @x=place $block @x += 1; }; $launch @f($place); }"},
    {"statement", 2, 0,
     "{ cell *@p = $pointer, &@r = $place, &@s = $place; $launch "
     "auto @f = [@p, @r, &@s]() { $alone @p=pointer @r=value @s=place $launch @s += @r; $plain }; $launch @f(); }"},
    {"statement", 1, 0,
     "{ Pair &@r = $pair; $launch auto @f = [=] { return @r.first + @r.second; }; $launch see(@f()); }"},
    {"statement", 1, 0,
     "{ cell *@p = $any; auto @f = [@p](size_t @i) -> cell & { return @p[@i]; }; $launch @f($index) += $value; }"},
    {"statement", 1, 0,
     "{ cell *@p = $any; std::function<cell(cell)> @f = [@p](cell @v) { $alone @p=any $plain return *@p + @v; }; $launch see(@f($value)); }"},
    {"statement", 2, CXX14,
     "{ auto @f = [&](auto @t) { @t=indexable @t[$index] += $value; $launch see(@t[$index]); }; @f($any); $launch @f(View{$any}); }"},
    {"statement", 1, CXX14,
     "{ auto @f = [@v = $value, &@r = $place]() mutable { @r += @v++; }; $launch @f(); $launch @f(); }"},
    {"statement", 1, CXX17, "{ @C *@o = new (pool_take(sizeof(@C))) @C{$value}; $launch @o->run(); }",
     "struct @C { cell @v; void run() { auto @f = [*this] { return @v; }; auto @g = [this] { @v += 1; }; $launch @g(); $launch see(@f() + @v); } };"},
    {"effect", 1, 0, "[&]() -> cell { $block return $value; }()"},
    {0},
};
const struct group lambdas_group = {"lambdas", CXX | HOST, lambdas};

static const struct rule ranges[] = {
    {"statement", 3, 0, "for (cell @x : $range) { sum = sum * 31 + @x; }"},
    {"statement", 3, 0, "for (auto &@x : $range) { @x += $value; }"},
    {"statement", 1, 0, "for (const auto &@x : $range) { see(@x); }"},
    {"statement", 1, 0, "for (const unsigned long &@x : $range) { see((cell)@x); }"},
    {"statement", 2, 0, "{ int @n = 0; for (cell @x : $range) { see(@x); $launch if (++@n == 3) break; } }"},
    {"statement", 1, 0,
     "{ int @n = 0; for (cell &@x : $range) { @x=place $block @x ^= 5; if (++@n == 2) break; } }"},
    {"statement", 1, 0, "for (cell *@p : {&$place, &$place}) { *@p += 1; }"},
    {"statement", 1, 0, "for (Node @r : Span<Node>{row + ROW_EDGE - 1, 3}) { see(digest_node(&@r)); }"},
    {"statement", 1, CXX17, "for (auto [@a, @b] : Span<Pair>{&$pair, 1}) { see(@a * 3 + @b); }"},
    {"range", 2, 0, "$record.cells"},
    {"range", 2, 0, "View{$any}"},
    {"range", 1, 0, "Walk{$any}"},
    {"range", 1, CXX20, "std::span<cell>($any, WINDOW)"},
    {"range", 8, 0, "$vector"},
    {0},
};
const struct group ranges_group = {"ranges", CXX | HOST, ranges};

static const struct rule exceptions[] = {
    {"statement", 1, 0,
     "try { $block if ($condition) throw $place; $plain } catch (cell @e) { see(@e); $block }"},
    {"statement", 1, 0, "try { throw $pair; } catch (const Pair &@e) { $launch see(@e.first + @e.second); }"},
    {"statement", 1, 0, "try { throw &$place; } catch (cell *@e) { $launch *@e += $value; }"},
    // The hold of a loop or of a store ends by unwinding.
    {"statement", 1, 0,
     "try { cell *@p = $any; for (int @i = 0; @i < WINDOW; @i++) { if (@i == $1..20) throw @i; @p[@i] = $value; } } catch (int) { $block }"},
    {"statement", 1, 0, "try { cell *@p = $any; @p[$0..15] = @F(); } catch (...) { $plain }",
     "static cell @F() { $block if ($condition) throw 1; return $value; }"},
    {0},
};
const struct group exceptions_group = {"exceptions", CXX | HOST, exceptions};
