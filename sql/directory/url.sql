{# One spelling for each web address. Patterns keep to what RE2 and Postgres read alike, and every step
   names its input once, so a macro is one expression that evaluates its argument once. #}

{% set mail_providers = [
    "gmail.com", "googlemail.com", "icloud.com", "me.com", "mac.com", "aol.com", "msn.com", "ymail.com",
    "rocketmail.com", "mail.com", "email.com", "mail.ru", "inbox.ru", "list.ru", "bk.ru", "rambler.ru",
    "ya.ru", "proton.me", "pm.me", "fastmail.com", "hey.com", "tutanota.com", "tuta.io", "zohomail.com",
    "qq.com", "foxmail.com", "163.com", "126.com", "139.com", "yeah.net", "sina.com", "naver.com",
    "daum.net", "hanmail.net", "rediffmail.com", "web.de", "t-online.de", "freenet.de", "posteo.de",
    "orange.fr", "wanadoo.fr", "free.fr", "laposte.net", "sfr.fr", "libero.it", "virgilio.it", "wp.pl",
    "o2.pl", "onet.pl", "interia.pl", "seznam.cz", "ukr.net", "bluewin.ch", "uol.com.br", "bol.com.br",
    "comcast.net", "att.net", "sbcglobal.net", "bellsouth.net", "verizon.net", "cox.net", "charter.net",
    "earthlink.net", "btinternet.com", "bigpond.com", "shaw.ca", "sympatico.ca",
] %}
{# These have a domain in most countries. #}
{% set mail_brands = ["yahoo", "hotmail", "outlook", "live", "gmx", "yandex", "protonmail"] %}

{# Hosts where the path is the identity, with the part of the path that names the profile. #}
{% set profiles = {
    "linkedin.com": "(?:company|school|showcase|in)/[^/?]+",
    "facebook.com": "(?:(?:pages|people|groups|pg|p)/[^?]+|profile[.]php[?]id=[0-9]+|[^/?]+)",
    "youtube.com": "(?:(?:channel|user|c)/[^/?]+|@[^/?]+)",
    "x.com": "[^/?]+",
    "instagram.com": "[^/?]+",
    "tiktok.com": "@[^/?]+",
    "github.com": "(?:orgs/)?[^/?]+",
    "crunchbase.com": "organization/[^/?]+",
} %}
{% set shared_hosts = profiles | list + [
    "ror.org", "doi.org", "wikidata.org", "wikipedia.org", "search.gleif.org", "opencorporates.com",
    "sites.google.com", "maps.google.com", "goo.gl", "g.page", "bit.ly", "linktr.ee", "t.me", "wa.me",
    "vk.com", "weibo.com", "xing.com", "medium.com", "yelp.com", "web.archive.org",
] %}

{% macro any_of(hosts) %}(?:{{ hosts | join("|") | replace(".", "[.]") }}){% endmacro %}

{% set profile_pages %}
{% for host, path in profiles.items() %}{{ any_of([host]) }}/{{ path }}{{ "|" if not loop.last }}{% endfor %}
{% endset %}
{% set tracking = "utm_[a-z_]*|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|mc_[ce]id|igshid|srsltid"
    ~ "|_ga|_gl|_hs[a-z]+|mkt_tok|trk[a-z]*|originalsubdomain|ref|referrer|lang|hl|locale" %}
{% set language = "(?:en|de|fr|es|it|pt|nl|ja|zh|ko|ru|eng|english)(?:[-_][a-z]{2})?" %}
{% set landing = "(?:index|default|home|main|welcome|about|about-us|contact|contact-us)(?:[.][a-z]{3,4})?" %}
{% set label = "[^][\\x01-,./:-@^`{-~]+" %}

{% set steps = [
    ("^[ \\t\\r\\n\u00a0<]+|[ \\t\\r\\n\u00a0>]+$", ""),
    ("^(?:[a-z][a-z0-9+.-]*:)?//", ""),
    ("^[^/?#]*@", ""),
    ("/?#!?/", "/"),
    ("#.*$", ""),
    ("^(?:www[0-9]?[.])?([^/?:]+[.][^/?:.]+)[.]?(?::[0-9]+)?([/?]|$)", "\\1\\2"),
    ("^(?:[a-z-]+[.])?twitter[.]com(/|$)", "x.com\\1"),
    ("^(?:m|mobile|web|dx|[a-z]{2}|[a-z]{2}-[a-z]{2})[.]("
        ~ any_of(profiles | list + ["doi.org", "wikidata.org"]) ~ "(?:/|$))", "\\1"),
    ("^wikidata[.]org/entity/", "wikidata.org/wiki/"),
    ("[?]", "?&"),
    ("&(?:" ~ tracking ~ ")=[^&]*", ""),
    ("/*[?]&*", "?"),
    ("[/?&]+$", ""),
    ("^(" ~ profile_pages | trim ~ ")(?:[/?&].*)?$", "\\1"),
    ("^(linkedin[.]com)/[a-z]+$", "\\1"),
] %}

{# NULL for what identifies nobody: junk, a mail provider, or a shared host without a path.
   An e-mail address stands for its domain, and a URN for itself. #}
{% macro canonical_url(expression) %}
nullif(regexp_replace(regexp_replace(regexp_replace(
{% for _ in steps %}regexp_replace({% endfor %}lower({{ expression }})
{% for pattern, replacement in steps %}
    , {{ pattern | literal }}, {{ replacement | literal }}, 'g')
{% endfor %}
    , '^(?:((?:[a-z]+[.])?{{ any_of(shared_hosts) }}/.*)|([^/?]+)(?:/{{ language }})?(?:/{{ landing }})?)$', '\1\2')
    , '^(?:{{ any_of(mail_providers + shared_hosts) }}|{{ any_of(mail_brands) }}[.](?:com?[.])?[a-z]{2,3})$', '')
    , '^(?:(urn:[a-z0-9-]+:[^ ]+|(?:{{ label }}[.])+[^][\x01-@^`{-~]{{ label }}(?:[/?][^\n]*)?)|(?:.|\n)*)$', '\1'), '')
{%- endmacro %}

{# The site that a canonical URL lies on: its host, or the whole URL where the host is shared. #}
{% macro url_site(canonical) %}
regexp_replace({{ canonical }},
    '^(?:((?:[a-z]+[.])?{{ any_of(shared_hosts) }}/.*|urn:.*|(?:[^/?]*[.])?(?:gov|gob|gouv|go|gv|gc)(?:[.][a-z]{2})?[/?].*)|([^/?]+).*)$',
    '\1\2')
{%- endmacro %}
