{% macro function_call(function, arguments, options) -%}
    {{ linkorgs.function_name(function) }}(
        {%- for argument in arguments %}{{ linkorgs.literal(argument) }}{{ ", " if not loop.last }}{% endfor %}
        {%- for option, value in options.items() %}, {{ option }} => {{ linkorgs.literal(value) }}{% endfor -%}
    )
{%- endmacro %}
