//! The words and phrases of constraints, in English and Japanese. A new wording is one entry here.

use gavel_input::description::outline::Modifier;
use std::ops::RangeInclusive;

/// Each spelling stands for the word before it. Those of the empty word carry no meaning.
pub const WORDS: &[(&str, &str)] = &[
    (
        "",
        "the|an|each|each of|every|all|all of|any|both|of|of a|with|with a|in a|its|their|given|only|just|also|either|either a|one of|always|exactly",
    ),
    (
        "",
        "inclusive|pairwise|mutually|english|latin|these|this|those|element|elements|value|values|number|numbers|sequence|sequences|pair|pairs|tuples|array|whose|that|which|it is guaranteed that|guaranteed|holds|satisfying|satisfies|satisfy|such that|where|for|for a|in|over|across|among|undirected|here|numerical|numeric|from each other|at least one of the following holds|following|variable|variables|within|contained|as|as a|in total|obtained by|respectively|each other|one another|other|tuple|triple|triples|set|ordered pair|ordered pairs|always holds|hold|term|terms|entry|entries|indices|index|represented as|represented by|written|note that|single one|sequence of|it holds that|condition|inequality|is satisfied|we have|in decimal|in base ten|in decimal notation|bidirectional",
    ),
    (
        "",
        "である|です|であり|であって|で|の|な|を|すべて|全て|全ての|すべての|全|いずれも|それぞれ|各|どれも|どちらも|ともに|任意の|互いに|のみ|だけ|いずれか|どれか|どちらか|のうち|ちょうど|ただ|必ず|ハイフン|半角|要素|値|数値|数|数列|列|組|与えられる|を満たす|満たす|満たします|について|に対して|に対し|に対する|において|における|につき|にわたる|に含まれる|中|それら|が成り立つ|が成立|成り立つ|ことが保証される|保証される|無向|少なくとも片方|少なくとも一方|記号|と等しい|に等しい|となる|なる|であるような|ような|全部|とする|では|と一致する|に一致する|丁度|なお|ただし|ここで|ずつ|しか|できる数列|して得られる|ています|ている|こと|もの|入力で|以下の全て|相互に|双方向|10 進法表記|ペア|整数の組|各項|項|はすべて満たす|成立する|成り立ちます|ことが保証されます|保証されます|ことが保証されている|保証されている|与えられた|与えられます|として|のもの|に関して|にわたって|全体|常に",
    ),
    (
        "input",
        "input|inputs|file|files|single|one input|one file|入力|入力される|入力された|入力値|ファイル|つの入力|個の入力|つのファイル|ひとつの入力|一つの入力",
    ),
    ("tests", "test case|test cases|testcases|tests|cases|テストケース|個のテストケース|ケース"),
    (
        "is",
        "is|are|is a|be|will be|will be a|is guaranteed to be|is guaranteed to be a|are guaranteed to be|are guaranteed to form a|can be|must be|has|has a|have|have a|equals|equal to|form a|forms a|は|が|には|is given as|are given as|denotes|represents|means|stands for|を表す|を表します|を表している",
    ),
    (
        "consists",
        "consists|consist|made of|consisting|composed|formed|made up|made|contains only|からなる|からなり|から成る|から構成される|で構成される|で構成されている|consists solely|consist solely|consisting solely|comprised|comprising|comprises|only contains|only contain|will only contain|will contain only|will consist|contain only|containing only|で構成された|から構成された|で構成され|から構成され|からなっている|から成り|からなります",
    ),
    ("and", "and|および|及び|と|かつ|や|and a"),
    ("or", "or|または|又は|もしくは|あるいは|か|or a"),
    ("if", "if|when|whenever|provided that"),
    ("then", "then|ならば|なら|のとき|の時|であるとき|であれば|の場合|であるならば|のときは|とき"),
    ("integer", "integer|integers|整数|整数値|整数列"),
    ("positive", "positive|正の|正"),
    ("non-negative", "non-negative|nonnegative|非負"),
    ("non-empty", "non-empty|nonempty|空でない"),
    ("even", "even|偶数"),
    ("odd", "odd|奇数"),
    ("prime", "prime|primes|素数"),
    ("coprime", "coprime|互いに素|relatively prime"),
    ("multiple", "multiple|multiples|divisible by|倍数|で割り切れる|a multiple"),
    (
        "distinct",
        "distinct|different|unique|相異なる|異なる|相異なり|相違なる|not equal|not the same|異なり|異なります|相異なります|等しくない",
    ),
    (
        "permutation",
        "permutation|permutations|rearrangement|順列|並べ替え|並び替え|並べ替えた|並び替えた|並べ替えて得られる|並び替えて得られる|並べ替えたもの|並び替えたもの|からなる順列|rearranging|permuting|並び替えて|並べ替えて|並べかえた|並びかえた|並び換えた|並べ換えた|並び替えてできる|並べ替えてできる|順列である",
    ),
    ("string", "string|strings|word|words|文字列"),
    ("length", "length|lengths|length-|a length|長さ|長さが|文字数"),
    (
        "character",
        "character|characters|letter|letters|symbol|symbols|文字|各文字|i-th character|j-th character|i 文字目|j 文字目",
    ),
    (
        "lowercase",
        "lowercase|small|lower case|lower-case|lowercase alphabets|英小文字|小文字|小文字のアルファベット|アルファベット小文字|英小文字列|アルファベットの小文字|小文字アルファベット|英語の小文字|英語小文字|小文字の英字",
    ),
    (
        "uppercase",
        "uppercase|upper case|upper-case|capital|英大文字|大文字|大文字のアルファベット|英大文字列|アルファベットの大文字|アルファベット大文字|大文字アルファベット|大文字の英字",
    ),
    ("alphabetic", "英大小文字|英字"),
    ("", "alphabet|alphabets"),
    ("digit", "digit|digits|数字|数字列"),
    ("sum", "sum|total|総和|合計|和|total sum|sums"),
    ("between", "between|from|in the range|in the range from|ranging from|ranges from"),
    ("to", "to|through|から"),
    ("", "まで"),
    (
        "at-most",
        "at most|not exceed|does not exceed|do not exceed|doesn't exceed|don't exceed|will not exceed|won't exceed|would not exceed|does not exceeds|cannot exceed|not exceeds|not exceeding|not greater than|no greater than|no more than|less than or equal to|up to|高々|never exceeds|not more than|not larger than|no larger than|最大",
    ),
    (
        "at-least",
        "at least|not less than|no less than|greater than or equal to|少なくとも|no smaller than|not smaller than",
    ),
    ("below", "less than|smaller than"),
    ("or-less", "or less|or fewer|以下|を超えない|を越えない|を超えません|以内"),
    ("or-more", "or more|以上"),
    ("or-below", "未満|より小さい"),
    ("one", "one|once|a single|ひとつ|一つ|一度|一回|一個"),
    ("pieces", "occurrence|occurrences|times|個|つ|回|個ずつ|つずつ|文字ずつ|回ずつ"),
    ("contains", "contains|contain|containing|含む|includes|include|含みます|含んでいる|持つ"),
    (
        "occurs",
        "occurs|occur|appears|appear|exists|exist|there is|there are|there exists|there exist|there's|there will be|存在する|含まれる|現れる|ある|登場する|occurring|appearing|存在します|含まれます|含まれている|現れます|出現する|あります|存在し",
    ),
    ("", "に|の中に"),
    ("equal", "equal|same|等しい|identical|同じ|同一|一致する|等しいです"),
    ("not", "not|でない|ではない|ではありません|does not"),
    ("first", "first|first-type|先頭|最初|1-st|1st|1 文字目|1文字目"),
    ("second", "second|second-type|2-nd|2nd|2 文字目|2文字目"),
    ("third", "third|third-type|3-rd|3rd|3 文字目|3文字目"),
    ("fourth", "fourth|4-th|4th|4 文字目|4文字目"),
    ("last", "last|末尾|最後"),
    (
        "query",
        "query|queries|command|commands|request|requests|event|events|operation|operations|クエリ|イベント|操作",
    ),
    (
        "type",
        "type|types|kind|kinds|format|タイプ|種類目|番目の形式|つ目の形式|形式|formats|type-|種類|つ目|番目",
    ),
    ("graph", "graph|edge|edges|グラフ|辺"),
    ("tree", "tree|木|木をなす|木になる|木を成す|木となる"),
    ("simple", "simple|単純"),
    ("connected", "connected|連結"),
    (
        "no",
        "no|neither|nor|doesn't have|doesn't contain|don't contain|don't have|does not contain|does not have|without|ない|存在しない|含まない|持たない|含まれない|no two|do not contain|do not have|ありません|存在しません|含みません|持ちません|現れない|含まず|持たず|ことはない",
    ),
    (
        "loops",
        "self-loops|self-loop|self loops|loops|自己ループ|自己辺|self loop|self-edges|ループ",
    ),
    (
        "repeats",
        "multi-edges|multi-edge|multiple edges|parallel edges|double edges|多重辺|二重辺|duplicate edges|duplicated edges|multiedges|multi edges|duplicates|duplicate|重複",
    ),
    (
        "reachable",
        "one can travel|you can travel|one can get|you can get|one can go|you can go|it is possible to travel|it is possible to get|it is possible to go|it is possible to reach|it is possible to move|one can reach|reachable|can be reached|到達可能|到達できる|到達することができる|移動できる|移動可能|移動することができる|移動することが出来る|行き来が可能|たどり着ける|たどり着くことができる|行き来できる|行き来可能|行き来することができる",
    ),
    (
        "place",
        "cities|towns|rooms|islands|vertices|by traversing|by using|using|via|some|roads|passages|bridges|どの|都市間も|部屋間も|頂点間も|通路|いくつか|の間も|いくつかの|道路|辿ることで|通って|使って|city|town|room|island|vertex|road|bridge|railroads|highways|by|along|some number of|zero or more|都市|町|街|島|部屋|頂点|道|橋|間|も|へ|何本か|辿って|たどって|たどることで|通ることで|通ることにより|使うことで|経由して|利用して|本",
    ),
    (
        "no-repeats",
        "at most one road between|at most one edge between|no two roads connect the same|no two edges connect the same",
    ),
    (
        "maybe",
        "may contain|may have|may be|not necessarily|とは限らない|とは限りません|可能性がある|こともある",
    ),
    ("point", "point|points|coordinates|position|positions|at|座標|点|位置|複数"),
    (
        "cell",
        "cell|cells|in the maze|on the field|on the board|on the map|on the grid|square|squares|grid|マス|マス目|グリッド",
    ),
    ("0", "zero"),
    ("2", "two|twice|二つ|ふたつ"),
    ("3", "three|三つ"),
    ("4", "four"),
    ("5", "five"),
    ("6", "six"),
    (
        "zero-one",
        "zeros and ones|zeroes and ones|ones and zeros|ones and zeroes|bits|zeros or ones|zeroes or ones",
    ),
    (
        "acyclic",
        "acyclic|DAG|directed acyclic|no cycles|no directed cycles|does not contain cycles|閉路を含まない|閉路は存在しない|有向閉路を含まない",
    ),
    ("border", "border|on the border|on the boundary|borders|boundary|outermost|perimeter|外周"),
    ("above", "greater than|larger than"),
    ("or-above", "より大きい"),
    ("except", "except|other than|以外"),
    ("divides", "divides|is a divisor of"),
    ("gcd", "greatest common divisor|最大公約数"),
    (
        "binary",
        "binary string|binary strings|01-sequence|01-sequences|01-string|01 列|01列|01 文字列|01文字列",
    ),
    ("starts", "begins|begin|starts|start|で始まる|から始まる"),
    ("ends", "ends|end|で終わる"),
    ("later", "second and subsequent|second and later|remaining|2 文字目以降|2文字目以降"),
    ("adjacent", "adjacent|neighboring|consecutive|隣り合う|隣接する"),
    (
        "leading-zero",
        "leading zero|leading zeros|leading zeroes|leading `0`|先頭に余分な `0`|先頭に余計な 0|先頭に `0`|先頭に 0",
    ),
    (
        "increasing",
        "strictly increasing|increasing|increasing order|sorted in increasing order|狭義単調増加",
    ),
    (
        "sorted",
        "sorted|non-descending order|non-decreasing|non-decreasing order|sorted in non-decreasing order|ascending order|sorted in ascending order|広義単調増加|昇順|昇順に並んでいる",
    ),
    ("decreasing", "strictly decreasing|decreasing order|狭義単調減少"),
    (
        "reversed",
        "non-increasing|non-ascending order|non-increasing order|sorted in non-increasing order|広義単調減少",
    ),
    ("digits-long", "digits long"),
    ("decimals", "digits after the decimal point|decimal places|小数点以下|小数第"),
    ("real", "real|decimal|実数|小数|桁|位まで"),
];

/// What follows these only says the same again.
pub const RESTATEMENTS: [&str; 6] =
    ["That is", "that is,", "In other words", "i.e.", "すなわち", "つまり"];

/// Phrases at any place of a sentence, and the words that replace them. `#` is a formula, `$` one
/// that is no symbol, and `@` a list of them. `X`, `Y` and `Z` are what those matched.
pub const REWRITES: &[(&str, &str)] = &[
    ("no # is equal|no character # is equal", "X is distinct"),
    ("repeats is no|equal is no|no repeats", "is distinct"),
    ("is distinct to #|is distinct between #", "is not X"),
    ("leading-zero is no", "is no leading-zero"),
    ("# divides #", "Y is multiple X"),
    ("except # is integer|# except is integer", "is integer"),
    ("no character except @ occurs #", "Y consists X"),
    ("is @ except character is no|contains no character except @", "consists X"),
    ("character occurs #", "character X"),
    ("sum length string is|string length sum is", "sum length onlystring is"),
    ("equal length|length is equal string", "equally-long length"),
    ("consists at-least $ and at-most $", "consists length X to Y"),
    ("consists at-most $", "consists length at-most X"),
    ("consists $ lowercase", "consists length X lowercase"),
    ("string at-most $", "string length at-most X"),
    ("string $ to $ lowercase", "string length X to Y lowercase"),
    ("string $ lowercase", "string length X lowercase"),
    ("equal to # or to #|is # or to #", "is X or Y"),
    ("consists $ zero-one", "consists length X zero-one"),
    ("consists $ digit", "consists length X digit"),
    ("consists $ uppercase", "consists length X uppercase"),
    ("consists between $ and $ lowercase", "consists length X to Y lowercase"),
    ("$ character or-more $ character or-less", "length X to Y"),
    ("$ type character", "character"),
    ("$ real digit", "length X digit"),
    ("binary", "string zero-one"),
];

/// What of its names a sentence is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Itself,
    Sum,
    Length,
    SumOfLengths,
    Letters,
    Letter(u8),
    LastLetter,
}

/// How a sentence starts.
pub const SUBJECTS: &[(&str, Aspect)] = &[
    (
        "later character @|@ later|character string @|character @|string @ character|@ character",
        Aspect::Letters,
    ),
    ("sum length @|length sum @|@ length sum", Aspect::SumOfLengths),
    ("sum @|@ sum", Aspect::Sum),
    ("length string @|length @|string @ length|@ length", Aspect::Length),
    ("first character @|@ first character|@ first", Aspect::Letter(1)),
    ("second character @|@ second", Aspect::Letter(2)),
    ("third character @|@ third", Aspect::Letter(3)),
    ("last character @|@ last character|@ last", Aspect::LastLetter),
    ("string @|integer @|@", Aspect::Itself),
];

pub enum Meaning {
    /// `S` is the subject, and `X` and `Y` are the formulas in the phrase.
    Formula(&'static str),
    /// The same, for the length of a string.
    Length(&'static str),
    Modifier(Modifier),
    Letters(&'static [RangeInclusive<char>]),
    LetterRange,
    /// Only so many of them, from the start.
    FirstLetters(RangeInclusive<char>),
    String,
    Permutation,
    Decimals,
    Coprime,
    EquallyLong,
    NoLeadingZero,
    Nothing,
}

/// What a sentence may say of its subject. The first phrase that fits is taken.
pub const PREDICATES: &[(&str, Meaning)] = &[
    (
        "length between # and #|length between # to #|length # to #|length # or-more # or-less|length is between # and #|length is # or-more # or-less|# or-more # or-less length|length at-least # and at-most #",
        Meaning::Length("X≤|S|≤Y"),
    ),
    ("first $ lowercase|first $ character lowercase", Meaning::FirstLetters('a'..='z')),
    ("first $ uppercase|first $ character uppercase", Meaning::FirstLetters('A'..='Z')),
    ("first $ character", Meaning::FirstLetters('a'..='z')),
    ("length at-most #|length # or-less|length is at-most #", Meaning::Length("|S|≤X")),
    ("length at-least #|length # or-more", Meaning::Length("X≤|S|")),
    ("length #|length is #|$ character", Meaning::Length("|S|=X")),
    ("# digits-long string", Meaning::Length("|S|=X")),
    ("# digits-long|# real integer|# real positive", Meaning::Formula("10^{X-1}≤S<10^{X}")),
    ("equally-long", Meaning::EquallyLong),
    ("non-empty", Meaning::Formula("1≤|S|")),
    (
        "character between # to #|digit between # to #|digit between # and #|# to # digit|# or-more # or-less digit",
        Meaning::LetterRange,
    ),
    (
        "permutation integer between # to #|permutation between # to #|permutation # to #|# to # integer permutation|# to # permutation|permutation #|# permutation|permutation",
        Meaning::Permutation,
    ),
    (
        "at-most # decimals|decimals at-most # real|decimals # real or-less|decimals # real|# decimals",
        Meaning::Decimals,
    ),
    (
        "between # and #|between # to #|# or-more # or-less|at-least # and at-most #",
        Meaning::Formula("X≤S≤Y"),
    ),
    ("# or-more # or-below", Meaning::Formula("X≤S<Y")),
    ("at-most length string #|at-most length #", Meaning::Formula("S≤|X|")),
    ("at-most #|# or-less", Meaning::Formula("S≤X")),
    ("at-least #|# or-more", Meaning::Formula("X≤S")),
    ("below #|# or-below", Meaning::Formula("S<X")),
    ("above #|# or-above", Meaning::Formula("X<S")),
    ("contains at-least one pieces #|contains at-least one #", Meaning::Formula("1≤count(S,`X`)")),
    ("contains one pieces #|contains one #", Meaning::Formula("count(S,`X`)=1")),
    ("no leading-zero|is no leading-zero", Meaning::NoLeadingZero),
    ("not multiple #|not is multiple #|# multiple not", Meaning::Formula("S%X≠0")),
    ("even length", Meaning::Length("|S|%2=0")),
    ("multiple #|# multiple", Meaning::Formula("S%X=0")),
    ("not #|not is #|# not", Meaning::Formula("S≠X")),
    ("# to #", Meaning::LetterRange),
    ("positive", Meaning::Formula("1≤S")),
    ("non-negative", Meaning::Formula("0≤S")),
    ("even", Meaning::Modifier(Modifier::Even)),
    ("odd", Meaning::Modifier(Modifier::Odd)),
    ("prime", Meaning::Modifier(Modifier::Prime)),
    ("distinct", Meaning::Modifier(Modifier::Distinct)),
    ("increasing", Meaning::Modifier(Modifier::Increasing)),
    ("sorted", Meaning::Modifier(Modifier::Sorted)),
    ("decreasing", Meaning::Modifier(Modifier::Decreasing)),
    ("reversed", Meaning::Modifier(Modifier::Reversed)),
    ("coprime", Meaning::Coprime),
    ("zero-one", Meaning::Letters(&['0'..='1'])),
    ("lowercase", Meaning::Letters(&['a'..='z'])),
    ("uppercase", Meaning::Letters(&['A'..='Z'])),
    ("alphabetic", Meaning::Letters(&['a'..='z', 'A'..='Z'])),
    ("digit", Meaning::Letters(&['0'..='9'])),
    ("string|consists", Meaning::String),
    ("integer|character|and|or|is|real|length", Meaning::Nothing),
];

/// Whole sentences, and their formulas. A `;` separates two.
pub const SENTENCES: &[(&str, &str)] = &[
    (
        "# and # is equally-long length|length # and # is equal|# and length # is equal|# length and # length is equal|# and # length is equal",
        "|X|=|Y|",
    ),
    ("sum # and # is equal|# sum and # sum is equal|# and # sum is equal", "∑X=∑Y"),
    ("gcd # and # is #|# and # gcd is #", "gcd(X,Y)=Z"),
    ("gcd # is #|# gcd is #", "gcd(X)=Y"),
    ("# starts #|# is # starts", "X[1]=`Y`"),
    ("# not starts #", "X[1]≠`Y`"),
    ("# ends #|# is # ends", "X[|X|]=`Y`"),
    ("first and last character # is #|# first and last is #", "X[1]=`Y`;X[|X|]=`Y`"),
    ("first and last character # is # and #", "X[1]=`Y`;X[|X|]=`Z`"),
    (
        "no adjacent character # is equal|adjacent character # is distinct|# adjacent character is distinct",
        "X[i]≠X[i+1]",
    ),
];

/// Sentences that give the symbol all around a grid.
pub const BORDER: &str =
    "cell border is #|border cell is #|cell border cell is #|border cell cell is #|border is #";
/// Sentences with a list, and how often a value may be in it.
pub const MOST_COPIES: &str = "occurs at-most # pieces #|occurs at-most # #|occurs # at-most # pieces|occurs # at-most #|\
    integer occurs at-most # pieces #|integer occurs at-most # #|integer occurs # at-most # pieces|integer occurs # at-most #";

/// Words that name the kinds of query by their order.
pub const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
