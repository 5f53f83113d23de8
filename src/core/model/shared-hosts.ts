const words = (text: string): string[] => text.trim().split(/\s+/);

/** Where anyone can open an account and read what is sent to it. Each stands for its subdomains too. */
export const SHARED_HOSTS: readonly string[] = [
  // Code forges and registries
  `github.com githubusercontent.com gitlab.com bitbucket.org codeberg.org gitea.com gitee.com sr.ht sourceforge.net
   dev.azure.com huggingface.co npmjs.com npmjs.org pypi.org ghcr.io docker.io`,
  // Object stores and file sharing
  `amazonaws.com storage.googleapis.com storage.cloud.google.com firebasestorage.googleapis.com www.googleapis.com
   core.windows.net r2.dev r2.cloudflarestorage.com digitaloceanspaces.com backblazeb2.com wasabisys.com aliyuncs.com
   dropbox.com dropboxapi.com dropboxusercontent.com drive.google.com docs.google.com sites.google.com
   script.google.com googleusercontent.com forms.gle forms.office.com onedrive.live.com box.com imgur.com
   res.cloudinary.com wetransfer.com transfer.sh file.io gofile.io 0x0.st catbox.moe`,
  // Paste sites
  `pastebin.com paste.ee paste.rs hastebin.com dpaste.com dpaste.org ghostbin.com rentry.co rentry.org termbin.com
   ix.io sprunge.us justpaste.it privatebin.net telegra.ph`,
  // Webhooks, request catchers and tunnels
  `webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net pipedream.com beeceptor.com postb.in
   hookbin.com httpbin.org hooks.slack.com hooks.zapier.com maker.ifttt.com discord.com discordapp.com api.telegram.org
   t.me ntfy.sh smee.io ngrok.io ngrok.app ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt serveo.net
   interact.sh oast.fun oast.pro oast.live oastify.com burpcollaborator.net google-analytics.com bit.ly tinyurl.com`,
].flatMap(words);

/** Where anyone can get an address. */
export const PUBLIC_MAIL: ReadonlySet<string> = new Set(
  words(`gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me mac proton protonmail pm gmx web mail email
    zoho zohomail yandex ya fastmail tutanota tuta hey duck qq foxmail 163 126 sina naver daum orange free laposte
    wanadoo sfr t-online posteo mailbox libero seznam rediffmail comcast mailinator yopmail guerrillamail`),
);

/** Where anyone can read the mail of any address. */
export const OPEN_INBOXES: readonly string[] = words('mailinator.com yopmail.com guerrillamail.com');
