"""One run of a schedule: what it delivers, what it notes, and when it runs next."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from fidara_agents_builtin.watch import alerts
from fidara_agents_builtin.watch.dashboards.running import dashboard_reply
from fidara_agents_builtin.watch.mail.sending import Letter
from fidara_agents_builtin.watch.schedule import Note, Outcome, Schedule
from fidara_agents_builtin.watch.settings import WatchSettings
from fidara_agents_builtin.watch.times import next_run
from fidara_agents_builtin.watch.wording import say
from fidara_core import Context, Done, Due, NotFound, Reply, count_in_words

RETRY_MINUTES = (1, 5, 15)


@dataclass
class Run:
    context: Context
    due: Due
    schedule: Schedule

    async def done(self) -> Done:
        locale, subject, when = self.context.user.locale, self.schedule.subject, self.schedule.when
        if self.due.fault == "refused":
            return self._leave("refused", None, None)
        if self.due.fault:
            return self._retry() or self._failed(say("app_unreachable", locale))
        try:
            reply = await (
                self.context.replay(subject.recipe)
                if subject.recipe
                else dashboard_reply(self.context, subject.dashboard_id or "")
            )
        except NotFound:
            return self._stopped(say("dashboard_gone", locale))
        if reply.status == "unavailable":
            return self._stopped(reply.text)
        if reply.status != "success":
            return (self._retry() if reply.status == "error" else None) or self._failed(reply.text)
        try:
            news = alerts.check(self.context, self.schedule, when, reply) if when else reply
        except alerts.CannotCheck as error:
            return self._failed(say(str(error), locale, limit=count_in_words(alerts.MOST_ROWS, locale)))
        self.schedule.failing = False
        return self._leave("delivered" if news else "quiet", news, self._next())

    def _next(self) -> datetime | None:
        """Counted from now, so that a day of downtime gives one run and not all that were missed."""
        if self.due.timer.at is None:
            return None
        return next_run(self.schedule.cron, self.schedule.timezone, self.context.now)

    def _retry(self) -> Done | None:
        """Try again shortly, unless the user is waiting or the next run would come first."""
        if self.due.by_hand or self.schedule.retries >= len(RETRY_MINUTES):
            return None
        again, following = (
            self.context.now + timedelta(minutes=RETRY_MINUTES[self.schedule.retries]),
            self._next(),
        )
        if following and following <= again:
            return None
        self.schedule.retries += 1
        return Done([self.schedule.timer(again)])

    def _failed(self, reason: str) -> Done:
        """An alert says so once, and not at each check."""
        said, self.schedule.failing = self.schedule.when and self.schedule.failing, True
        text = say(
            "not_checked" if self.schedule.when else "not_run", self.context.user.locale, reason=reason
        )
        return self._leave("failed", None if said else Reply(text, status="error"), self._next())

    def _stopped(self, reason: str) -> Done:
        locale = self.context.user.locale
        reply = Reply(say("not_run", locale, reason=reason), status="error", note=say("now_paused", locale))
        return self._leave("failed", reply, None)

    def _leave(self, outcome: Outcome, reply: Reply | None, at: datetime | None) -> Done:
        schedule, due, title = self.schedule, self.due, self.schedule.subject.title
        # A run by hand does not stand in for one that is still owed to the clock.
        if due.by_hand and at and due.timer.at:
            at = due.timer.at
        else:
            schedule.retries = 0
        note = Note(outcome=outcome, title=title, is_alert=bool(schedule.when), by_hand=due.by_hand)
        done = Done([schedule.timer(at)], note.model_dump(), title, reply)
        if reply and self.context.settings(WatchSettings).smtp_url:
            letter = Letter(schedule_id=schedule.id, message_id=due.message_id, while_paused=at is None)
            return replace(done, timers=[*done.timers, letter.timer(self.context.now)])
        return done
