# Create an app from this file at https://api.slack.com/apps. See docs/slack-setup.md.
_metadata:
  major_version: 1
  minor_version: 1
display_information:
  name: Casethread
  description: Investigates security alerts in their threads, with every quote checked against its evidence.
  background_color: "#1f2937"
features:
  bot_user:
    display_name: Casethread
    always_online: false
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  slash_commands:
    - command: /investigate
      description: Investigate an alert or a question
      usage_hint: "[text | message link | ask question | remember fact | list | status | help]"
      should_escape: true
  shortcuts:
    - name: Investigate
      type: message
      callback_id: investigate_message
      description: Open a case on this message, in its thread
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - reactions:read
      - reactions:write
      - usergroups:read
      - users:read
      - users:read.email
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - reaction_added
      - reaction_removed
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
