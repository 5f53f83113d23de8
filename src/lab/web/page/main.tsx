import { render } from 'preact';
import { App } from './app.tsx';
import { restoreLanguage } from './language.ts';

restoreLanguage();
render(<App />, document.getElementById('lab') as HTMLElement);
