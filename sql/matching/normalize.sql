{#- Step 1: a name's forms. `rules` and the lexicon come from the model.

    The lexicon marks the words that may be dropped: ~ a legal form anywhere, ^ one that must end a
    part, % one that may also begin the name, and _ a stop word. | separates parts, = announces an alias. -#}

{% macro without(text, pattern, replacement="") -%}
regexp_replace({{ text }}, '{{ pattern }}', '{{ replacement }}', 'g')
{%- endmacro %}

{#- Lower-case words, with two spaces around each so that neighbouring matches never overlap. -#}
{% macro spaced_words(name) -%}
{% set folded %}CASE WHEN {{ primitives.is_ascii(name) }} THEN {{ primitives.lower_ascii(name) }} ELSE {{ primitives.fold(name) }} END{% endset %}
{% set entity = "&(?:amp|quot|apos|nbsp|#[0-9]+|#x[0-9a-f]+);" %}
{% set filing_tag = "[/\\\\] ?(?:[a-z][a-z][a-z]?)[/\\\\] *$| [/\\\\](?:[a-z][a-z]|new|adr|old) *$" %}
{% set quiet = without(folded, entity ~ "|" ~ filing_tag ~ "|https?://|www[.]|[.]com$|[&`'']") %}
{% set parted = without(quiet, "[][(){},;:|]| [-/]+ |--", " | ") %}
{{ without("'-' || " ~ parted ~ " || '-'", "[^a-z0-9|¡-\U0010ffff]+", "  ") }}
{%- endmacro %}

{#- "j  r  halden" becomes "jr  halden". -#}
{% macro joined_letters(text) -%}
replace(replace(replace({{ without(text, " ([a-z]) ", "<\\1>") }}, '><', ''), '<', ' '), '>', ' ')
{%- endmacro %}

{#- Chinese and Japanese have no spaces: each Han character, and each run of kana, is a word. -#}
{% macro split_unspaced(text, rules) -%}
{% set words = namespace(text=text) %}
{% for phrase, replacement in rules.unspaced %}
{% set words.text = "replace(" ~ words.text ~ ", " ~ phrase | literal ~ ", " ~ (" " ~ replacement ~ " ") | literal ~ ")" %}
{% endfor %}
CASE WHEN {{ primitives.is_ascii(text) }} THEN {{ text }}
    ELSE {{ without(words.text, "([々㐀-鿿𠀀-𪛟]|[ぁ-ゖァ-ヺー]+)", " \\1 ") }} END
{%- endmacro %}

{#- Rows of (id, name, tagged, parts, core, latin) for `names` (id, name).
    `core` has no legal form or stop word, and is empty for blanks and placeholders.
    `parts` is the same with its separators, and `latin` transliterates it word for word. -#}
{% macro forms(names, rules) %}
SELECT id, name, tagged, parts, core,
    CASE WHEN {{ primitives.is_ascii("core") }} THEN core ELSE {{ primitives.transliterate("core") }} END AS latin
FROM (
    SELECT id, name, tagged, parts, replace(replace(parts, ' |', ''), ' =', '') AS core
    FROM (
        -- A name made only of droppable words keeps them all.
        SELECT id, name, tagged,
            CASE WHEN kept <> '' THEN kept ELSE trim({{ without("tagged", "[~^%_]") }}, ' |=') END AS parts
        FROM (
            {% set unended = without("tagged || ' |'", "(?: [~^%_][^ ]+)+ [|]", " |") %}
            SELECT id, name, tagged,
                trim({{ without(unended, "^(?:[~%][^ ]+|_the )| [~_][^ ]+|[~^%_]") }}, ' |=') AS kept
            FROM (
                {% set announced = without("lettered", " (?:" ~ rules.alias_phrases | join("|") | replace(" ", " +") ~ ") ", " | = ") %}
                SELECT id, name, {{ primitives.replace_words(announced) }} AS tagged
                FROM (
                    SELECT id, name,
                        CASE WHEN trim(replace(spaced, '|', '')) IN ({{ rules.placeholders | map("literal") | join(", ") }}) THEN ''
                            ELSE {{ joined_letters(split_unspaced("spaced", rules)) }} END AS lettered
                    FROM (
                        SELECT id, name, {{ spaced_words("name") }} AS spaced
                        FROM {{ names }} {{ primitives.evaluate_once }}
                    ) AS spaced {{ primitives.evaluate_once }}
                ) AS lettered {{ primitives.evaluate_once }}
            ) AS tagged {{ primitives.evaluate_once }}
        ) AS kept {{ primitives.evaluate_once }}
    ) AS parts {{ primitives.evaluate_once }}
) AS cores
{% endmacro %}

{% macro compact(text) %}replace({{ text }}, ' ', ''){% endmacro %}

{% macro word_count(words) %}(length({{ words }}) - length({{ compact(words) }}) + 1){% endmacro %}

{#- The last legal word of `tagged`, or ''. -#}
{% macro legal_form(tagged) -%}
split_part(split_part(replace(replace('~ ' || {{ tagged }}, '^', '~'), '%', '~'), '~', -1), ' ', 1)
{%- endmacro %}

{#- A number stays whole, since "Fund 12" is not "F1". -#}
{% macro initials(words) -%}
replace({{ without(words, "([a-z])[a-z0-9]+", "\\1") }}, ' ', '')
{%- endmacro %}

{#- Words without their vowels: what abbreviations and transliterations tend to keep. -#}
{% macro skeleton(words) %}translate({{ words }}, 'aeiouy', ''){% endmacro %}
