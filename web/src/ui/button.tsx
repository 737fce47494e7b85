import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';

export interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** `icon` shows the label as a tooltip only. */
  look?: 'primary' | 'quiet' | 'icon';
  title?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** Left out for the button that submits a form. */
  onClick?: () => void;
}

export function Button({ label, icon: Icon, look, title, disabled, pressed, onClick }: ButtonProps): VNode {
  const isIcon = look === 'icon';
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${look ?? ''}`}
      title={title ?? (isIcon ? label : undefined)}
      aria-label={isIcon ? label : undefined}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {Icon && <Icon size={15} aria-hidden="true" />}
      {!isIcon && <span>{label}</span>}
    </button>
  );
}
