{# The form of each register's ids, by what precedes them in a canonical URL. A placeholder or a mangled id
   is apt to be given to many records, which would then pass for one organization. #}
{% set id_forms = {
    "ror[.]org": "/0[0-9a-hjkmnp-tv-z]{6}[0-9]{2}",
    "wikidata[.]org/wiki": "/q[1-9][0-9]*",
    "doi[.]org/10[.]13039": "/[1-9][0-9]{8}(?:[0-9]{3})?",
    "search[.]gleif[.]org/record": "/[0-9a-z]{18}[0-9]{2}(?:/[a-z_-]+)?",
    "sec[.]gov/cgi-bin/browse-edgar[?]action=getcompany&cik": "=0*[1-9a-z][0-9a-z.-]*(?:&.*)?",
    "linkedin[.]com/(?:company|school|showcase)": "/[^:\\s]+",
} %}
{# What is left of a whole address, or of another kind of page, that was put where a LinkedIn id belongs;
   and a URN that ends before its id. #}
{% set no_ids = "linkedin[.]com/company/(?:(?:.*[.])?linkedin[.]com|company|school|showcase|groups|in)|urn:.*:" %}

{% macro malformed_id(url) %}
(regexp_full_match({{ url }}, {{ no_ids | literal }})
{% for register, form in id_forms.items() %}
    OR regexp_full_match({{ url }}, {{ (register ~ "(?:[/=].*)?") | literal }})
        AND NOT regexp_full_match({{ url }}, {{ (register ~ form) | literal }})
{% endfor %}
)
{%- endmacro %}
