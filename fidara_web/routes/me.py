"""Who the user is, and their preferences."""

from fidara_core.api.roles import worded
from fidara_core.runtime import LONGEST_MESSAGE
from fidara_web.queries import preferences
from fidara_web.routing import Call, Routes
from fidara_web.schemas import AgentSwitch, FileTaker, Me, Preferences

routes = Routes()


@routes.add("GET", "/me")
async def me(call: Call) -> Me:
    """The user, and what the chat screen needs to know of the server."""
    user, settings = call.session.user, call.fidara.settings
    switches = _switches(call)
    return Me(
        user_id=user.id,
        display_name=user.display_name,
        role=user.role,
        is_admin=call.session.is_admin,
        locale=user.locale,
        timezone=user.timezone,
        model_set=call.fidara.has_model,
        file_takers=_file_takers(call),
        switches=switches,
        research=any(
            "jobs" in call.fidara.registry.agents[each.agent].item.capabilities for each in switches
        ),
        public_shares=call.fidara.has_public_links,
        plugins=list(call.fidara.registry.plugins),
        product_name=settings.product_name,
        accent=settings.accent_color,
        app_url=settings.app_origin,
        max_message_characters=LONGEST_MESSAGE,
        preferences=call.preferences,
    )


def _file_takers(call: Call) -> list[FileTaker]:
    registry, locale = call.fidara.registry, call.session.user.locale
    return [
        FileTaker(
            agent=name, label=worded(types.label, locale), extensions=held, sheet_panel=types.sheet_panel
        )
        for name, entry in registry.agents.items()
        if (types := entry.item.file_types) and (held := registry.extensions_of(entry.item))
    ]


def _switches(call: Call) -> list[AgentSwitch]:
    locale = call.session.user.locale
    return [
        AgentSwitch(
            agent=name,
            label=worded(switch.label, locale),
            hint=worded(switch.hint, locale),
            placeholder=worded(switch.placeholder, locale),
            icon=switch.icon,
            reads_files="files" in entry.item.capabilities,
        )
        for name, entry in call.fidara.registry.agents.items()
        if (switch := entry.item.switch) and (call.fidara.has_model or not switch.needs_model)
    ]


@routes.add("PATCH", "/me/preferences")
async def set_preferences(call: Call, body: Preferences) -> Me:
    """Change the preferences that are given, and leave the others."""
    chosen = call.preferences.model_copy(update=body.model_dump(exclude_unset=True))
    call.session.prefer(locale=chosen.locale, timezone=chosen.timezone)  # Refuses a zone that does not exist.
    await preferences.write(call.fidara.store, call.session.user, chosen.model_dump(exclude_defaults=True))
    # A preference that was cleared gives way to the app's value, which only verify knows.
    return await me(await Call.verified(call.request, call.fidara))
