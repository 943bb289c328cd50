"""What the driver teaches, and the mistakes that it makes."""

SUBJECTS = {
    "Fractions": "Halves, Equal parts, Numerators, Equivalence, Adding, Mixed numbers, Ratios, Percentages, Decimals",
    "Python": "Variables, Loops, Functions, Lists, Recursion, Classes, Generators, Decorators, Context managers",
    "Français": "Être, Présent, Passé composé, Imparfait, Futur, Subjonctif, Négation, Accords, Conditionnel",
    "Chess": "Moves, Check, Forks, Pins, Castling, Openings, Endgames, Zugzwang, Opposition",
    "日本語": "ひらがな, カタカナ, 助詞, 動詞, 形容詞, て形, 敬語, 漢字, 数え方",
    "Music *theory*": 'Notes, C# & D♭, Scales, Intervals, "Triads", =Keys, Cadences, Modes, 7th chords',
}
CONTEXTS = ["real_world", "interview", "teaching", "debugging", "creative"]
MISCONCEPTIONS = ["adds the denominators", "off by one", "confuses the two forms"]
ACTIVITY_TYPES = ["PRACTICE", "RECALL_EXERCISE", "DEBUGGING_CASE", "MASTERY_CHALLENGE", "TRANSFER_PROBE", "REST"]
KINDS = ["daily_motivation", "daily_recap", "reactivation", "reminder", "Reminder", "mirror_message", "weekly"]
READS = [
    "get_learner_context",
    "get_dashboard_state",
    "get_pending_alerts",
    "get_olm_snapshot",
    "get_misconceptions",
    "get_autonomy_metrics",
    "get_metacognitive_mirror",
    "get_availability_model",
    "get_goal_relevance",
    "review",
]
BAD_VALUES = [None, "", "  ", -1, 7.5, 10**12, True, "true", "3", "nonsense", "x" * 201, [], [1], {}, {"a": 1}]
WRONG_CALLS = [
    ("get_next_activty", {}),
    ("teach", {}),
    ("init_domain", {"name": "Loop", "concepts": ["a", "b"], "prerequisites": {"a": ["b"], "b": ["a"]}}),
    ("init_domain", {"name": "Self", "concepts": ["a"], "prerequisites": {"a": ["a"]}}),
    ("init_domain", {"name": "Twice", "concepts": ["a", "a"]}),
    ("init_domain", {"name": "Stray", "concepts": ["a"], "prerequisites": {"a": ["z"]}}),
    ("init_domain", {"name": "Empty", "concepts": []}),
    ("decompose", {"elements": ["a", "b"]}),
    ("decompose", {"elements": [{"name": "a", "needs": ["b"]}]}),
    ("edit_graph", {}),
    ("edit_graph", {"remove": ["no such concept"]}),
    ("grade", {"drill_id": "unknown", "answer": "4"}),
    ("record_calibration_result", {"prediction_id": "cal_unknown", "actual_score": 0.5}),
    ("set_goal_relevance", {"relevance": {"no such concept": 1}}),
    ("archive_domain", {"domain_id": "unknown"}),
    ("get_dashboard_state", {"domain_id": "unknown"}),
    ("update_learner_profile", {"timezone": "Paris"}),
    ("update_learner_profile", {"webhook_url": "https://example.org/hook"}),
    ("update_learner_profile", {"preferred_windows": [{"day": "someday", "start": "25:00", "end": "9"}]}),
    ("queue_webhook_message", {"kind": "reminder", "scheduled_for": "tomorrow", "content": "Hello"}),
    ("record_session_close", {"implementation_intention": {"trigger": "At noon"}}),
]
