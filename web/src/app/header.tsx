import { BookOpen, SunMoon } from 'lucide-preact';
import type { VNode } from 'preact';
import logo from '../../logo.svg';
import { Button } from '../ui/button.tsx';
import { DeviceSwitch } from './device-switch.tsx';
import { DownloadMenu } from './download-menu.tsx';
import { OpenMenu } from './open-menu.tsx';
import { Share } from './share.tsx';
import { toggleTheme } from './theme.ts';
import type { Workspace } from './workspace.ts';

export function Header({ workspace }: { workspace: Workspace }): VNode {
  return (
    <header class="masthead">
      <h1 class="brand">
        <img src={logo} alt="" width={22} height={22} />
        <span>Sessile</span>
      </h1>
      <OpenMenu workspace={workspace} />
      <a class="button quiet" href="lessons/index.html">
        <BookOpen size={15} aria-hidden="true" />
        <span>Lessons</span>
      </a>
      <span class="grow" />
      <DeviceSwitch workspace={workspace} />
      <Share workspace={workspace} />
      <DownloadMenu workspace={workspace} />
      <Button label="Switch between light and dark" icon={SunMoon} look="icon" onClick={toggleTheme} />
    </header>
  );
}
