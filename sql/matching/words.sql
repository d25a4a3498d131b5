{#- What the columns of linkorgs.words mean. Training reads these constants from here. -#}

{% set ORDINARY, NUMBER, PLACE, CONTRAST, GENERIC = range(5) %}

{#- Rarities are tenths of a natural log. This is that of a word that the model has never seen. -#}
{% set UNSEEN_RARITY = 140 %}
{#- A word at least this rare is more likely a slip or a coinage than a word in its own right. -#}
{% set UNFAMILIAR = 125 %}
{#- One at least this rare is more likely a brand than a description. -#}
{% set DISTINCTIVE = 85 %}

{#- Of a hundred pairs of aliases, in how many the other lacks the word. -#}
{% set USUAL_DROPPABILITY = 20 %}
