// The C++ library. grammar.h explains the notation, and these sorts are added here:
//
//   iterator   a random-access iterator with at least WINDOW cells ahead of it
//   vector     a vector of at least WINDOW shared cells, whose size stays as it is
//   growing    one that only `change` may resize, since nothing else refers to its elements then
#include "grammar.h"

static const struct rule algorithms[] = {
    {"statement", 8, 0, "{ cell *@p = $any; @p=iterator $launch $algorithm }"},
    {"statement", 1, 0,
     "{ std::reverse_iterator<cell *> @r($any + WINDOW); @r=iterator $launch $algorithm }"},
    {"statement", 1, 0, "{ cell *@p = $any; std::fill(Walker{@p}, Walker{@p + $1..16}, $value + 1u); }"},
    {"algorithm", 1, 0, "std::sort($^iterator, $^iterator + WINDOW);"},
    {"algorithm", 1, 0, "std::reverse($^iterator, $^iterator + $2..16);"},
    {"algorithm", 1, 0, "std::iota($^iterator, $^iterator + $1..16, $value);"},
    {"algorithm", 1, 0, "std::fill_n($^iterator, $1..16, $value + 1u);"},
    {"algorithm", 1, 0, "std::partial_sum($^iterator, $^iterator + WINDOW, $^iterator);"},
    {"algorithm", 1, 0, "see(std::accumulate($^iterator, $^iterator + WINDOW, $value));"},
    {"algorithm", 1, 0, "see(std::inner_product($^iterator, $^iterator + WINDOW, $any, 0u));"},
    {"algorithm", 1, 0, "see(*std::max_element($^iterator, $^iterator + WINDOW));"},
    {"algorithm", 1, 0,
     "{ cell @b[WINDOW]; std::copy_n($^iterator, WINDOW, @b); $launch std::copy(@b, @b + WINDOW, $any); }"},
    {"algorithm", 1, 0,
     "std::transform($^iterator, $^iterator + WINDOW, $^iterator, [](cell @x) { return @x * 3 + $1..99; });"},
    {"algorithm", 1, 0,
     "std::for_each($^iterator, $^iterator + 2, [&](cell &@x) { @x += 1; $launch see(@x); });"},
    {"algorithm", 2, 0, "{ $^iterator[$0..15] += $value; $launch see(*($^iterator + $0..15)); }"},
    {"plain", 1, 0, "std::swap($place, $place);"},
    {"plain", 1, 0, "std::swap($pair, $pair);"},
    {"plain", 1, 0, "std::tie($place, std::ignore) = std::make_pair($value + 1u, 0);"},
    {"plain", 1, CXX14, "see(std::exchange($place, $1..99u));"},
    {"value", 1, 0, "(cell)std::max($place, $place)"},
    {"statement", 1, 0, "{ auto @r = std::ref($place); $launch @r.get() += 1; $launch see(@r); }"},
    {"statement", 1, 0,
     "{ auto *@a = new (pool_take(64)) std::array<cell, WINDOW>{{$value}}; auto &@r = *@a; @r=indexable "
     "bump(@a->data()); auto @c = @r; see(@c[$index]); $launch @a->fill($1..99u); $block see(@a->at($index)); }"},
    {"statement", 1, CXX20,
     "{ std::span<cell> @s($any, WINDOW); @s=indexable $launch @s.back() += @s.front(); $block }"},
    {0},
};
const struct group algorithms_group = {"algorithms", CXX | HOST, algorithms};

static const struct rule strings[] = {
    {"statement", 1, 0,
     "{ std::string @s($text); $launch @s += $text; see(digest_text(@s.c_str())); $launch @s.copy($text, 15, $0..15); }"},
    {"statement", 1, 0,
     "{ std::ostringstream @s; @s << $text << $place; see(digest_text(@s.str().c_str())); }"},
    {"statement", 1, 0,
     "{ std::istringstream @s(\"$1..999 abcdefghijklmno\"); @s >> $place; $launch @s.read($text, 1 + $0..14); }"},
    {"statement", 2, CXX17,
     "{ std::string_view @s($text); $launch see((cell)@s.find_first_of(\"aeiou\")); $launch see((cell)@s[$0..14]); "
     "$launch see(digest_text(std::string(@s.substr($0..9)).c_str())); }"},
    {0},
};
const struct group strings_group = {"strings", CXX | HOST, strings};

static const struct rule owners[] = {
    {"statement", 2, 0,
     "{ std::unique_ptr<cell[], Freer> @u(new_cells()); @u=indexable @u[$index] = $value; bump(@u.get()); $block see(@u[$index]); }"},
    {"statement", 1, 0,
     "{ std::shared_ptr<cell> @s(new_cells(), Freer()), @t = @s; *@s = $value; bump(@t.get()); see(*@t); }"},
    {0},
};
const struct group owners_group = {"owners", CXX | HOST, owners};

static const struct rule containers[] = {
    {"statement", 8, 0,
     "{ Cells<$allocator> @v(WINDOW + $0..9, $value); @v=growing $stage $stage $stage see(digest_cells(@v.data(), @v.size())); }"},
    // The vector's own pointers are in shared memory too.
    {"statement", 2, 0,
     "{ typedef Cells<$allocator> @t; @t &@v = *new (pool_take(sizeof(@t))) @t(WINDOW, $value); @v=growing $stage $stage "
     "$launch see(@v.back()); $launch @v.~@t(); }"},
    {"statement", 2, 0,
     "{ Table<$allocator> @t; for (int @i = 0; @i < 3; @i++) { @t.emplace_back(WINDOW, $value); bump(@t[@i].data()); } "
     "{ auto &@v = @t[$0..2]; @v=growing $stage } $launch auto @c = @t; $launch see(@c[$0..2][$index]); "
     "$launch for (auto &@r : @t) { see(@r.front()); } $launch }"},
    {"stage", 3, 0, "add_to<<<1, 4>>>($^growing.data(), (int)$^growing.size(), $1..99); adsmSync(); $change"},
    {"stage", 2, 0, "$launch $change"},
    {"stage", 2, 0,
     "{ auto &@w = $^growing; @w=vector @w=indexable cell *@p = @w.data(); @p=pointer bump(@p); @w[$index] += $value; $block }"},
    {"stage", 2, 0, "{ auto @i = $^growing.begin(); @i=iterator bump(&*@i); $algorithm }"},
    {"stage", 1, 0, "{ bump($^growing.data()); for (cell @x : $^growing) { sum = sum * 31 + @x; } }"},
    {"change", 3, 0, "$^growing.push_back($value);"},
    {"change", 1, 0, "$^growing.emplace_back($place);"},
    {"change", 1, 0, "$^growing.resize($16..40, $value);"},
    {"change", 1, 0, "$^growing.reserve(BLOCK + $0..9);"},
    {"change", 1, 0, "$^growing.insert($^growing.begin() + $0..15, $value);"},
    {"change", 1, 0, "{ $^growing.push_back(1); $launch $^growing.erase($^growing.begin() + $0..15); }"},
    {"change", 1, 0, "{ cell *@p = $any; $^growing.assign(@p, @p + WINDOW); }"},
    {"change", 1, 0,
     "{ auto @c = $^growing; bump(@c.data()); see(@c == $^growing); $launch $^growing = @c; }"},
    {"change", 1, 0, "{ auto @c = std::move($^growing); bump(@c.data()); $^growing.swap(@c); }"},
    {"change", 1, 0, "see($^growing.at($index) + $^growing.back());"},
    // Not a pointer: in a template, gcc 12 rejects (c ? (d ? v.data() : &a[1]) : p)[i].
    {"place", 4, 0, "$vector.data()[$index]"},

    {"statement", 1, 0,
     "{ auto @s = std::allocate_shared<Node>($allocator<Node>(), $record); bump(@s->cells); auto @t = @s; "
     "$launch @t->value += $value; $launch see(digest_node(@s.get())); $launch }"},
    {"statement", 1, 0,
     "{ std::list<cell, Pool<cell>> @l(2, $value); $launch @l.push_front($value); $launch @l.reverse(); "
     "$launch for (cell @x : @l) { see(@x); } $launch }"},
    {"statement", 2, 0,
     "{ cell @x = $value; Cells<Pool> @a{@x, $value}; add_to<<<1, 2>>>(@a.data(), 2, 1); adsmSync(); "
     "std::vector<Cells<Pool>> @l{@a, Cells<Pool>(2, @x), {@x, @x}}; $launch for (auto &@e : @l) { see(@e[0] * 3 + @e[1]); } }"},
    // A kernel changes one node, and then the library reads it.
    {"statement", 2, 0,
     "{ std::list<cell, Pool<cell>> @l(3, $value); add_to<<<1, 1>>>(&@l.back(), 1, $1..99); adsmSync(); @l.unique(); "
     "add_to<<<1, 1>>>(&@l.front(), 1, (cell)@l.size()); adsmSync(); auto @c = @l; see(@c.front() * 3 + @c.back()); }"},
    {"statement", 1, 0,
     "{ Map<Pool> @m; @m[$value % 4] = $value; $launch @m[$value % 4] += 1; $launch see((cell)@m.count($0..3)); "
     "$launch for (auto @i = @m.begin(); @i != @m.end(); ++@i) { see(@i->first + @i->second); $launch } }"},
    {"statement", 1, 0,
     "{ std::deque<cell, Pool<cell>> @d(WINDOW, $value); @d=indexable $launch @d.push_front($value + 1u); $launch see(@d[$0..1]); $launch }"},
    {"statement", 1, 0,
     "{ Text<Pool> @s($text); $launch @s += $text; $launch @s[$0..29] = 'z'; $launch see(digest_text(@s.c_str())); }"},
    {"allocator", 1, 0, "adsm::allocator"},
    {"allocator", 1, 0, "Shared"},
    {"allocator", 1, 0, "Pool"},
    {0},
};
const struct group containers_group = {"containers", CXX | HOST, containers};
