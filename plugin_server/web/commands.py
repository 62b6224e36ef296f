"""Every command that a page can send."""

from pydantic import BaseModel, Field

from plugin_server.web import inbox_commands as inbox
from plugin_server.web import outbox_commands as outbox
from plugin_server.web import panel_commands as panel
from plugin_server.web import session_commands as session
from plugin_server.web import task_commands as task
from plugin_server.web import topic_commands as topic
from plugin_server.web import view_commands as view


class Request(BaseModel):
    id: int
    token: str = ""
    command: (
        view.Heartbeat
        | view.Watch
        | view.Show
        | view.ListShelf
        | view.Search
        | view.SearchConversations
        | view.ListUnfiled
        | view.GroupRepo
        | session.Locate
        | topic.ListTopics
        | topic.Rename
        | topic.Move
        | topic.RenameTopic
        | topic.UndoRefiling
        | session.Archive
        | session.Restore
        | session.Delete
        | session.Fork
        | session.Dismiss
        | inbox.Answer
        | inbox.Retry
        | inbox.Reply
        | inbox.DecideRelease
        | inbox.ClearNews
        | inbox.Ask
        | task.NewTask
        | task.RunSkill
        | task.RemoveWorktree
        | task.AskDesk
        | task.PrepareAlerts
        | task.SetAlerts
        | panel.ShowPulls
        | panel.ShowReview
        | panel.SwitchGate
        | panel.Merge
        | panel.Address
        | panel.ShowOnCall
        | panel.SettleAlert
        | panel.StartOnCallWork
        | outbox.Hold
        | outbox.WrapUp
        | outbox.ChangeMessage
    ) = Field(discriminator="do")
