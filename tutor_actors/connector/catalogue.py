"""Every tool, in the order in which clients list them."""

from tutor_actors.config import Settings
from tutor_actors.connector.classic import challenges, closing, context, domains, exercises, goals, progress, reflection
from tutor_actors.connector.common import corrections, practice, profile, shelving
from tutor_actors.connector.guided import drills, finishing, grading, lessons, report, stock, topics
from tutor_actors.connector.tool import Tool
from tutor_actors.model.learner import Learner

TOOLS = (
    topics.start,
    topics.research,
    topics.decompose,
    lessons.next_step,
    lessons.review,
    drills.drill,
    grading.grade,
    drills.placement,
    stock.add_questions,
    practice.practice,
    report.progress,
    finishing.finish,
    context.get_learner_context,
    domains.init_domain,
    domains.add_concepts,
    exercises.get_next_activity,
    exercises.record_interaction,
    exercises.learning_negotiation,
    goals.set_goal_relevance,
    goals.get_goal_relevance,
    challenges.check_mastery,
    challenges.feynman_challenge,
    challenges.transfer_challenge,
    challenges.record_transfer_result,
    reflection.record_affect,
    reflection.calibration_check,
    reflection.record_calibration_result,
    reflection.get_autonomy_metrics,
    reflection.get_metacognitive_mirror,
    progress.get_dashboard_state,
    progress.get_pending_alerts,
    progress.get_olm_snapshot,
    progress.get_misconceptions,
    context.get_availability_model,
    closing.record_session_close,
    closing.queue_webhook_message,
    shelving.archive_domain,
    shelving.unarchive_domain,
    shelving.delete_domain,
    corrections.edit_graph,
    corrections.undo_answer,
    profile.update_learner_profile,
    practice.practice_step,
)


def offered(settings: Settings) -> dict[str, Tool]:
    """Those that can be called."""
    return {
        tool.name: tool
        for tool in TOOLS
        if (settings.toolset in ("auto", "all") or tool.flow in (settings.toolset, "both"))
        and (settings.scores_goals or not tool.needs_goal)
    }


def shows_classic(settings: Settings, learner: Learner | None) -> bool:
    if settings.toolset == "auto":
        return learner is not None and not all(each.guided for each in learner.enrolments.values())
    return settings.toolset != "guided"


def listed(settings: Settings, *, classic: bool, apps: bool = True) -> list[Tool]:
    """Those that a client is shown."""
    return [
        tool
        for tool in offered(settings).values()
        if (classic or not (tool.flow == "classic" or tool.spare)) and (apps or tool.app != "serves")
    ]
