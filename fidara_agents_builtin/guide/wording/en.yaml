"off": I can't see your screen, because Guide is switched off here. An administrator can turn it on with FIDARA_PAGE_PROBES_ENABLED.
no_script: I can't see your screen, because Guide's script did not answer from this page. An administrator can add it to the app with one tag, agent.js.
left: The page was reloaded or closed before I could look at it. Ask again.
nowhere: I can't find that on this screen or in its menus. Try other words, or ask again from another part of the app.
found_menu: Choose {place}.
found_button: Use the {place} button.
found_field: That is the field {place}, on this screen.
found_heading: That is under {place}, on this screen.
going: Taking you to {place}.
yours_to_press: That is {place}. I only press links that lead to another screen, so this one is yours to press.
several: More than one place fits.
closest: Try {place}. If you don't see it there, ask me again from that screen.
too_many_pins: You can pin at most {limit} places. Remove one first.
no_such_pin: There is no such pin. It may have been removed.
