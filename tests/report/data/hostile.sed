# Gives known.profile names that would do harm if they were ever taken for anything but text.
s|/gone/app|/gone/<img\\x20src=x\\x20onerror=window.harmed=1>|
s| costly  | </script><script>window.harmed=1</script> |
s| cheap  | a;b\\x0afn=(1)\\x20\\x1b[31m\\xff"'\&amp;\\x207 |
s| even  | <!--<script>@SCRIPT@%s%n |
s| odd  | __proto__ |
s|step|<svg\\x20onload=window.harmed=1>\\x1b]0;x\\x07|
s|helper|<b>thread</b>|
